#include "tools/bake/floors.h"

#include "common/ground/footing.h"
#include "tools/bake/floor_tile.h"
#include "tools/bake/stitch.h"
#include "tools/support/progress.h"

#include <inttypes.h>

/* Cells are counted from the model's least corner, so that where the model stands changes nothing. */
typedef struct {
    const model_t *model;
    const floor_options_t *options;
    diagnostics_t *diagnostics;
    file_line_t source;
    recast_settings_t settings;
    bounds_node_t *tree;  /* of the triangles */
    VEC(uint32_t) nearby; /* the triangles that matter to the present tile */
    patches_t patches;
} survey_t;

static int cells_to_cover(int64_t length, int64_t cell)
{
    return (int)((length + cell - 1) / cell);
}

static recast_settings_t settings_of(const floor_options_t *options)
{
    int radius = cells_to_cover(options->radius, options->cell);
    return (recast_settings_t){.side = (int)options->tile_cells,
                               .margin = radius + 3,
                               .radius = radius,
                               .height = cells_to_cover(options->height, options->cell_height),
                               .climb = (int)(options->climb / options->cell_height)};
}

static bounds_node_t *tree_of(const model_t *model)
{
    bounds_t *boxes = must_calloc(model->count, sizeof *boxes);
    bounds_node_t *tree = must_calloc(bounds_tree_size(model->count), sizeof *tree);
    for (size_t i = 0; i < model->count; i++)
        boxes[i] = bounds_of(model->at[i].corners, 3);
    bounds_tree_build(boxes, model->count, tree);
    free(boxes);
    return tree;
}

static double radians_of(int64_t hundredths_of_a_degree)
{
    return (double)hundredths_of_a_degree * M_PI / 18000;
}

/* It faces upward, and is not too steep. The allowance is for a ramp that was built at the very limit. */
static bool is_walkable(const triangle_t *triangle, int64_t slope)
{
    const point_t *at = triangle->corners;
    const double a[] = {at[1].x - at[0].x, at[1].y - at[0].y, at[1].z - at[0].z};
    const double b[] = {at[2].x - at[0].x, at[2].y - at[0].y, at[2].z - at[0].z};
    double up = a[0] * b[1] - a[1] * b[0];
    return up > 0 && atan2(hypot(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2]), up) <= radians_of(slope) + 1e-9;
}

static int by_number(const void *first, const void *second)
{
    RETURN_IF_DIFFERENT(*(const uint32_t *)first, *(const uint32_t *)second);
    return 0;
}

/* Returns their bounds, if there are any. They are in the model's order, on which Recast's result depends. */
static bounds_t gather_nearby(survey_t *survey, int64_t x, int64_t y)
{
    int64_t before = survey->settings.margin * survey->options->cell;
    int64_t after = before + survey->settings.side * survey->options->cell;
    bounds_t all = {0};
    survey->nearby.count = 0;
    for (uint32_t at = 0; at < survey->tree->after;) {
        const bounds_node_t *node = &survey->tree[at];
        bool is_near = node->bounds.min.x <= x + after && node->bounds.max.x >= x - before &&
                       node->bounds.min.y <= y + after && node->bounds.max.y >= y - before;
        at = is_near ? at + 1 : node->after;
        if (is_near && node->item != NOT_A_LEAF) {
            all = survey->nearby.count ? bounds_joined(all, node->bounds) : node->bounds;
            *VEC_ADD(&survey->nearby) = (uint32_t)node->item;
        }
    }
    if (survey->nearby.count)
        qsort(survey->nearby.at, survey->nearby.count, sizeof *survey->nearby.at, by_number);
    return all;
}

/* The model is nudged by less than a hundredth, so that no face lies between two cells, where the rounding of floats
 * would choose. It goes down, since a floor is given the top of the cell that it is in. */
static void add_nearby(const survey_t *survey, recast_tile_t *tile, point_t origin)
{
    double cell = (double)survey->options->cell;
    for (size_t each = 0; each < survey->nearby.count; each++) {
        const triangle_t *triangle = &survey->model->at[survey->nearby.at[each]];
        float corners[3][3];
        for (int i = 0; i < 3; i++) {
            point_t corner = triangle->corners[i];
            corners[i][0] = (float)((corner.x - origin.x + 0.23) / cell);
            corners[i][1] = (float)((corner.y - origin.y + 0.37) / cell);
            corners[i][2] = (float)((corner.z - origin.z - 0.47) / (double)survey->options->cell_height);
        }
        recast_add(tile, (const float(*)[3])corners, is_walkable(triangle, survey->options->slope));
    }
}

/* In cells of height. It is well within FOOTING_SINKS_MAX, so that someone on the true floor is on the map's. */
static double tolerance_of(const floor_options_t *options)
{
    return fmax(1, (double)MIN(options->climb, FOOTING_SINKS_MAX / 2) / (double)options->cell_height);
}

static bool refuse_tile(const survey_t *survey, point_t origin, const char *what, int limit, const char *remedy)
{
    diagnostics_error(survey->diagnostics, survey->source, "the tile at %d %d has more than %d %s; %s", origin.x / 100,
                      origin.y / 100, limit, what, remedy);
    return false;
}

static bool survey_tile(survey_t *survey, point_t origin)
{
    int32_t cell = (int32_t)survey->options->cell;
    int32_t cell_height = (int32_t)survey->options->cell_height;
    bounds_t nearby = gather_nearby(survey, origin.x, origin.y);
    if (!survey->nearby.count)
        return true;
    origin.z += ((nearby.min.z - origin.z) / cell_height - 1) * cell_height;
    if (cells_to_cover(nearby.max.z - origin.z, cell_height) > RECAST_TOP)
        return refuse_tile(survey, origin, "cells from bottom to top", RECAST_TOP, "raise --cell-height");

    patches_t *patches = &survey->patches;
    size_t first = patches->corners.count;
    recast_tile_t *tile = recast_open(survey->settings);
    add_nearby(survey, tile, origin);
    bool is_done = recast_find_floors(tile) ||
                   refuse_tile(survey, origin, "floors over each other", RECAST_FLOORS_MAX, "split the model");
    is_done = is_done && (floor_tile_cover(tile, survey->settings.side, tolerance_of(survey->options), patches) ||
                          refuse_tile(survey, origin, "corners", UINT16_MAX - 2, "lower --tile"));
    recast_close(tile);
    for (size_t i = first; i < patches->corners.count; i++) {
        point_t at = patches->corners.at[i];
        patches->corners.at[i] =
            (point_t){origin.x + at.x * cell, origin.y + at.y * cell, origin.z + at.z * cell_height};
    }
    if (is_done && patches->list.count > GROUND_POLYGONS_MAX) {
        diagnostics_error(survey->diagnostics, survey->source, "it takes more than %d polygons; raise --cell",
                          GROUND_POLYGONS_MAX);
        return false;
    }
    return is_done;
}

static bool survey_tiles(survey_t *survey)
{
    bounds_t all = survey->tree->bounds;
    int64_t cell = survey->options->cell;
    int64_t columns = (all.max.x - all.min.x) / cell + 1;
    int64_t rows = (all.max.y - all.min.y) / cell + 1;
    if (columns * rows > FLOORS_CELLS_MAX || MAX(columns, rows) * cell > GROUND_EXTENT_MAX) {
        diagnostics_error(survey->diagnostics, survey->source,
                          "it is %d by %d units, or %" PRId64 " cells, and the limits are %d units across and %" PRId64
                          " cells; check --scale, or raise --cell",
                          (all.max.x - all.min.x) / 100, (all.max.y - all.min.y) / 100, columns * rows,
                          GROUND_EXTENT_MAX / 100, FLOORS_CELLS_MAX);
        return false;
    }
    int side = survey->settings.side = (int)MIN(survey->settings.side, MAX(columns, rows));
    int64_t across = cells_to_cover(columns, side);
    int64_t count = across * cells_to_cover(rows, side);
    progress_t progress = progress_open();
    bool is_done = true;
    for (int64_t i = 0; is_done && i < count; i++) {
        progress_show(&progress, "baking", (unsigned)i, (unsigned)count);
        is_done = survey_tile(survey, (point_t){(int32_t)(all.min.x + i % across * side * cell),
                                                (int32_t)(all.min.y + i / across * side * cell), all.min.z});
    }
    progress_erase(&progress);
    return is_done;
}

/* Islands are measured in cells, since their polygons differ with the tiles. What makes no map is left as it is, for
 * the caller's check to explain. */
static void drop_small_islands(patches_t *patches, const floor_options_t *options)
{
    char why[GROUND_WHY_BYTES];
    shapes_t shapes = {0};
    patches_to_shapes(patches, &shapes);
    ground_t *ground = shapes_check(&shapes, why) ? ground_build(&shapes, why) : NULL;
    shapes_free(&shapes);
    if (!ground)
        return;
    int64_t *areas = must_calloc(ground->island_count, sizeof *areas);
    for (size_t i = 0; i < patches->list.count; i++)
        areas[ground_polygons(ground)[i].island] += patches->list.at[i].cells * options->cell * options->cell;
    bool *is_small = must_calloc(patches->list.count, sizeof *is_small);
    for (size_t i = 0; i < patches->list.count; i++)
        is_small[i] = areas[ground_polygons(ground)[i].island] < 100 * options->least_island;
    patches_drop(patches, is_small);
    free(is_small);
    free(areas);
    free(ground);
}

/* Recast takes a cell for a ledge if its two neighbours differ by more than a step. */
static void warn_of_lost_slopes(const survey_t *survey)
{
    const floor_options_t *options = survey->options;
    double steepest = atan2((double)(survey->settings.climb * options->cell_height), 2 * (double)options->cell);
    if (steepest + 1e-9 < radians_of(options->slope))
        diagnostics_warning(survey->diagnostics, survey->source,
                            "with this --climb, slopes over %.0f degrees may be lost; lower --cell and --cell-height",
                            floor(steepest * 180 / M_PI));
}

bool floors_find(const bake_request_t *request, const model_t *model, diagnostics_t *diagnostics, shapes_t *shapes)
{
    const floor_options_t *options = &request->model.floors;
    survey_t survey = {.model = model,
                       .options = options,
                       .diagnostics = diagnostics,
                       .source = {request->source, 0},
                       .settings = settings_of(options),
                       .tree = tree_of(model)};
    warn_of_lost_slopes(&survey);
    bool is_found = survey_tiles(&survey);
    if (is_found) {
        /* Two tiles' polygons of one floor differ by about a step, and two floors by at least the headroom. */
        stitch(&survey.patches, (stitch_slack_t){0, (int32_t)(options->climb + options->height) / 2});
        drop_small_islands(&survey.patches, options);
        patches_to_shapes(&survey.patches, shapes);
        is_found = shapes->outlines.count > 0;
        if (!is_found)
            diagnostics_error(diagnostics, survey.source,
                              "it has no floor with room to walk on; check --up, --scale, --radius and --min-island, "
                              "and that its floors face upward");
    }
    patches_free(&survey.patches);
    VEC_FREE(&survey.nearby);
    free(survey.tree);
    return is_found;
}
