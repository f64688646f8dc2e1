#include "tools/bake/tiled.h"

#include "common/ground/cells.h"
#include "tools/bake/tiled_canvas.h"
#include "tools/bake/tiled_choice.h"

#include <math.h>
#include <string.h>

enum {
    AREA_TILES_MAX = 1 << 24,
    CELLS_MAX = 1 << 26,
    OUTLINE_TILES_MAX = 4000000, /* the length of all that are painted, which bounds the time taken */
    TILE_HUNDREDTHS = 100,
    CELLS_PER_TILE_MAX = 10,
    CELL_BLANK = CELL_WATER + 1, /* nothing has been painted there */
};

static const uint8_t KINDS[] = {[ROLE_WALLS] = CELL_WALL, [ROLE_WATER] = CELL_WATER, [ROLE_FLOOR] = CELL_FLOOR};

typedef struct {
    tiled_map_t map;
    const tiled_options_t *options;
    tiled_role_t *roles; /* by layer */

    tiled_point_t min, max; /* of every tile, and of the objects that have a role */
    double outline_tiles;
    int cells_per_tile; /* the fewest, so far, on whose borders everything with a role lies */

    tiled_canvas_t canvas;
} bake_t;

static tiled_role_t role_of(const bake_t *bake, size_t layer, const json_t *properties)
{
    return tiled_has_wall_property(bake->options, properties) ? ROLE_WALLS : bake->roles[layer];
}

static void take_in(bake_t *bake, tiled_point_t point)
{
    bake->min = (tiled_point_t){MIN(bake->min.x, point.x), MIN(bake->min.y, point.y)};
    bake->max = (tiled_point_t){MAX(bake->max.x, point.x), MAX(bake->max.y, point.y)};
}

static bool is_whole(double number)
{
    return tiled_snap(number) == round(number);
}

/* A cell's side must be whole hundredths, and a finer grid must keep the borders of the one before. */
static void refine_for(bake_t *bake, tiled_point_t point)
{
    for (int cells = bake->cells_per_tile; cells < CELLS_PER_TILE_MAX; cells += bake->cells_per_tile)
        if (TILE_HUNDREDTHS % cells == 0 && is_whole(point.x * cells) && is_whole(point.y * cells)) {
            bake->cells_per_tile = cells;
            return;
        }
    bake->cells_per_tile = CELLS_PER_TILE_MAX;
}

static void measure_tile(bake_t *bake, tiled_point_t at, tiled_role_t role)
{
    take_in(bake, at);
    take_in(bake, (tiled_point_t){at.x + 1, at.y + 1});
    if (role)
        refine_for(bake, at);
}

static void measure_object(bake_t *bake, tiled_outline_t outline, tiled_role_t role)
{
    if (!role || !outline.count)
        return;
    double double_area = 0;
    bool is_slanted = false;
    for (size_t i = 0; i < outline.count; i++) {
        tiled_point_t from = outline.corners[i], to = outline.corners[(i + 1) % outline.count];
        take_in(bake, from);
        refine_for(bake, from);
        bake->outline_tiles += hypot(to.x - from.x, to.y - from.y);
        double_area +=
            (from.x - outline.corners[0].x) * (to.y - from.y) - (from.y - outline.corners[0].y) * (to.x - from.x);
        is_slanted |= tiled_snap(to.x - from.x) != 0 && tiled_snap(to.y - from.y) != 0;
    }
    /* What has no width is painted one cell wide. */
    if (is_slanted || !outline.is_filled || tiled_snap(double_area) == 0)
        bake->cells_per_tile = CELLS_PER_TILE_MAX;
}

static void paint_ground_tile(bake_t *bake, tiled_point_t at, tiled_role_t role)
{
    if (role == ROLE_WATER || role == ROLE_FLOOR)
        tiled_canvas_paint_tile(&bake->canvas, at, KINDS[role]);
}

static void paint_ground_object(bake_t *bake, tiled_outline_t outline, tiled_role_t role)
{
    if (role == ROLE_WATER || role == ROLE_FLOOR)
        tiled_canvas_paint(&bake->canvas, outline, KINDS[role]);
}

static void paint_wall_tile(bake_t *bake, tiled_point_t at, tiled_role_t role)
{
    if (role == ROLE_WALLS)
        tiled_canvas_paint_tile(&bake->canvas, at, CELL_WALL);
}

static void paint_wall_object(bake_t *bake, tiled_outline_t outline, tiled_role_t role)
{
    if (role == ROLE_WALLS)
        tiled_canvas_paint(&bake->canvas, outline, CELL_WALL);
}

typedef void on_tile_t(bake_t *bake, tiled_point_t at, tiled_role_t role);
typedef void on_object_t(bake_t *bake, tiled_outline_t outline, tiled_role_t role);

static void visit_chunk(bake_t *bake, size_t layer, const tiled_chunk_t *chunk, on_tile_t *on_tile)
{
    const uint32_t *gid = chunk->gids;
    uint32_t known_gid = 0;
    tiled_role_t role = ROLE_NONE;
    for (uint32_t row = 0; row < chunk->rows; row++)
        for (uint32_t column = 0; column < chunk->columns; column++, gid++) {
            if (!*gid)
                continue;
            if (*gid != known_gid) {
                const tiled_tile_t *tile = tiled_tilesets_find(&bake->map.tilesets, *gid);
                role = role_of(bake, layer, tile ? tile->properties : NULL);
                known_gid = *gid;
            }
            on_tile(bake, (tiled_point_t){chunk->at.x + column, chunk->at.y + row}, role);
        }
}

/* From the bottom layer up. */
static void visit(bake_t *bake, on_tile_t *on_tile, on_object_t *on_object)
{
    for (size_t i = 0; i < bake->map.layers.count; i++) {
        const tiled_layer_t *layer = &bake->map.layers.at[i];
        for (size_t k = 0; k < layer->chunks.count; k++)
            visit_chunk(bake, i, &layer->chunks.at[k], on_tile);
        for (size_t k = 0; k < layer->objects.count; k++) {
            const tiled_object_t *object = &layer->objects.at[k];
            on_object(bake, (tiled_outline_t){object->corners.at, object->corners.count, object->is_filled},
                      role_of(bake, i, object->properties));
        }
    }
}

static file_line_t whole_file(const bake_t *bake)
{
    return (file_line_t){bake->map.file.path, 0};
}

static int affordable_cells_per_tile(const bake_t *bake, double area_tiles)
{
    int cells = bake->cells_per_tile;
    while (TILE_HUNDREDTHS % cells != 0 || area_tiles * cells * cells > CELLS_MAX)
        cells--;
    if (cells != bake->cells_per_tile)
        diagnostics_warning(bake->map.file.diagnostics, whole_file(bake),
                            "on a map this large, what does not follow the tiles grows to the next 1/%d of a tile",
                            cells);
    return cells;
}

static bool make_canvas(bake_t *bake)
{
    const tiled_map_t *map = &bake->map;
    visit(bake, measure_tile, measure_object);
    tiled_point_t min = {0, 0}, max = {map->columns, map->rows};
    if (map->is_infinite) {
        min = (tiled_point_t){floor(tiled_snap(bake->min.x)), floor(tiled_snap(bake->min.y))};
        max = (tiled_point_t){ceil(tiled_snap(bake->max.x)), ceil(tiled_snap(bake->max.y))};
    }
    tiled_point_t size = {max.x - min.x, max.y - min.y};
    if (size.x <= 0 || size.y <= 0)
        return tiled_fail(&map->file, "the map is infinite, and nothing is painted on it");
    if (size.x * size.y > AREA_TILES_MAX)
        return tiled_fail(&map->file, "the map spans %.0f by %.0f tiles, from %.0f, %.0f; the most is %d in all",
                          size.x, size.y, min.x, min.y, AREA_TILES_MAX);
    if (fmax(fmax(-min.x, -min.y), fmax(max.x, max.y)) * TILE_HUNDREDTHS > POSITION_MAX)
        return tiled_fail(&map->file, "the map reaches more than %d tiles from 0, 0", POSITION_MAX / TILE_HUNDREDTHS);
    if (bake->outline_tiles > OUTLINE_TILES_MAX)
        return tiled_fail(&map->file, "the objects' outlines are more than %d tiles long in all", OUTLINE_TILES_MAX);
    int cells = affordable_cells_per_tile(bake, size.x * size.y);
    tiled_canvas_t *canvas = &bake->canvas;
    *canvas = (tiled_canvas_t){min, cells, (uint32_t)(size.x * cells), (uint32_t)(size.y * cells), NULL};
    canvas->kinds = must_calloc(canvas->rows, canvas->columns);
    memset(canvas->kinds, CELL_BLANK, (size_t)canvas->rows * canvas->columns);
    return true;
}

static void paint_any_tile_as_floor(bake_t *bake, tiled_point_t at, tiled_role_t role)
{
    (void)role;
    tiled_canvas_paint_tile(&bake->canvas, at, CELL_FLOOR);
}

static void skip_object(bake_t *bake, tiled_outline_t outline, tiled_role_t role)
{
    (void)bake, (void)outline, (void)role;
}

/* Whether the empty places are meant to be walked on is the one thing that the map cannot say. */
static void warn_of_blank_floor(const bake_t *bake, size_t blank_cells)
{
    size_t tiles = blank_cells / (size_t)(bake->canvas.cells_per_tile * bake->canvas.cells_per_tile);
    if (tiles)
        diagnostics_warning(
            bake->map.file.diagnostics, whole_file(bake),
            "%zu of its squares have no tile in any layer, and are floor; with --floor LAYER, only what "
            "that layer paints is floor",
            tiles);
}

static void paint(bake_t *bake)
{
    bool is_floor_named = bake->options->floor.count;
    if (!is_floor_named)
        visit(bake, paint_any_tile_as_floor, skip_object);
    visit(bake, paint_ground_tile, paint_ground_object);
    visit(bake, paint_wall_tile, paint_wall_object);
    uint8_t *kinds = bake->canvas.kinds;
    size_t blank_cells = 0;
    bool has_painted_floor = false;
    for (size_t i = 0, count = (size_t)bake->canvas.rows * bake->canvas.columns; i < count; i++) {
        has_painted_floor |= kinds[i] == CELL_FLOOR;
        blank_cells += kinds[i] == CELL_BLANK;
        if (kinds[i] == CELL_BLANK)
            kinds[i] = is_floor_named ? CELL_WALL : CELL_FLOOR;
    }
    if (!has_painted_floor && (is_floor_named || !blank_cells))
        tiled_fail(&bake->map.file, "no floor is left: walls and water cover all of it");
    else if (has_painted_floor && !is_floor_named)
        warn_of_blank_floor(bake, blank_cells);
}

bool tiled_read(const bake_request_t *request, diagnostics_t *diagnostics, shapes_t *shapes)
{
    bake_t bake = {
        .options = &request->tiled, .min = {INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY}, .cells_per_tile = 1};
    if (tiled_map_read(request->source, diagnostics, &bake.map)) {
        bake.roles = must_calloc(bake.map.layers.count + 1, sizeof *bake.roles);
        if (tiled_choose(&bake.map, bake.options, bake.roles) && make_canvas(&bake))
            paint(&bake);
    }
    bool is_good = tiled_is_good(&bake.map.file);
    tiled_map_free(&bake.map);
    const tiled_canvas_t *canvas = &bake.canvas;
    if (is_good) {
        point_t origin = {(int32_t)(canvas->origin.x * TILE_HUNDREDTHS), (int32_t)(canvas->origin.y * TILE_HUNDREDTHS),
                          0};
        int32_t side = TILE_HUNDREDTHS / canvas->cells_per_tile;
        cells_to_shapes(&(cells_t){canvas->columns, canvas->rows, canvas->kinds, origin, side}, shapes);
    }
    free(canvas->kinds);
    free(bake.roles);
    return is_good;
}
