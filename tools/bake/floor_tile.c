/* Recast outlines a floor without regard to its heights, and can cross an outline over itself in a narrow place. Where
 * either shows, the floor is painted as a chessboard and outlined again, with smaller squares until it fits. So every
 * corner is a corner of a cell, and nothing needs rounding. */
#include "tools/bake/floor_tile.h"

#include "common/ground/bounds.h"
#include "common/ground/plane.h"

#include <string.h>

enum {
    DEPTH_MAX = 6, /* squares at depth 1 have a side of 32 cells, and at this depth of 1 */
    ROUNDS_MAX = 32,
    SPECK_CELLS = 4, /* a region of no more than this may come to nothing */
};

typedef struct {
    int64_t twice_covered; /* by its polygons */
    uint32_t cells;
    bool is_faulty;
} region_t;

typedef struct {
    recast_tile_t *tile;
    int side;
    double tolerance;
    uint8_t *depths, *colours; /* of each cell; at depth 0 it is in no square */
    bool *misfits;
    region_t *regions;
} covering_t;

static int square_shift(int depth)
{
    return DEPTH_MAX - depth;
}

static void paint(covering_t *covering)
{
    for (int at = 0; at < covering->side * covering->side; at++) {
        int depth = covering->depths[at];
        int column = at % covering->side >> square_shift(depth);
        int row = at / covering->side >> square_shift(depth);
        covering->colours[at] = (uint8_t)(depth ? 4 * depth + column % 2 + 2 * (row % 2) : 1);
    }
}

static void check_height(covering_t *covering, unsigned region, int x, int y, double height)
{
    if (x < 0 || y < 0 || x >= covering->side || y >= covering->side)
        return;
    recast_span_t spans[RECAST_FLOORS_MAX];
    unsigned count = recast_spans(covering->tile, x, y, spans);
    for (const recast_span_t *span = spans; span < spans + count; span++) {
        if (span->region == region && fabs(height - span->height) > covering->tolerance &&
            (height < span->lowest || height > span->highest))
            covering->misfits[y * covering->side + x] = true;
    }
}

/* At the middle of each cell in it. */
static void check_triangle(covering_t *covering, unsigned region, const point_t corners[3])
{
    point_t doubled[3];
    for (int i = 0; i < 3; i++)
        doubled[i] = (point_t){2 * corners[i].x, 2 * corners[i].y, corners[i].z};
    int64_t area = twice_area_of(doubled, 3);
    bounds_t box = bounds_of(corners, 3);
    for (int y = box.min.y; area > 0 && y < box.max.y; y++) {
        for (int x = box.min.x; x < box.max.x; x++) {
            int64_t least = 0;
            int64_t sum = 0;
            for (int i = 0; i < 3; i++) {
                int64_t weight =
                    side_of(doubled[(i + 1) % 3], doubled[(i + 2) % 3], (point_t){2 * x + 1, 2 * y + 1, 0});
                least = MIN(least, weight);
                sum += weight * corners[i].z;
            }
            if (least == 0)
                check_height(covering, region, x, y, (double)sum / (double)area);
        }
    }
}

/* Just inside it, since a thin polygon may hold the middle of no cell. */
static void check_edge(covering_t *covering, unsigned region, point_t from, point_t to)
{
    heading_t way = heading_to(from, to);
    int steps = MAX(abs(way.x), abs(way.y));
    for (int i = 0; i < steps; i++) {
        double share = (i + 0.5) / steps;
        double inward = 0.01 / steps;
        check_height(covering, region, (int)floor(from.x + way.x * share - way.y * inward),
                     (int)floor(from.y + way.y * share + way.x * inward), from.z + (to.z - from.z) * share);
    }
}

/* Heights are those of a fan from the first corner, as on a map. */
static void check_polygon(covering_t *covering, const recast_polygon_t *polygon)
{
    const point_t *corners = polygon->corners;
    region_t *region = &covering->regions[polygon->region];
    int64_t area = twice_area_of(corners, polygon->count);
    region->twice_covered += area;
    region->is_faulty |= area && !shapes_is_convex(corners, polygon->count);
    for (unsigned i = 0; i < polygon->count; i++) {
        check_edge(covering, polygon->region, corners[i], corners[(i + 1) % polygon->count]);
        if (i >= 2)
            check_triangle(covering, polygon->region, (point_t[]){corners[0], corners[i - 1], corners[i]});
    }
}

static void check_regions(covering_t *covering)
{
    int side = covering->side;
    unsigned limit = recast_region_limit(covering->tile);
    recast_span_t spans[RECAST_FLOORS_MAX];
    for (int at = 0; at < side * side; at++) {
        for (unsigned i = recast_spans(covering->tile, at % side, at / side, spans); i-- > 0;)
            covering->regions[spans[i].region].cells++;
    }
    int64_t *outlined = must_calloc(limit, sizeof *outlined);
    recast_add_region_areas(covering->tile, outlined);
    for (unsigned i = 0; i < limit; i++) {
        region_t *region = &covering->regions[i];
        region->is_faulty |= region->twice_covered != outlined[i] || (!outlined[i] && region->cells > SPECK_CELLS);
    }
    free(outlined);
    for (int at = 0; at < side * side; at++) {
        for (unsigned i = recast_spans(covering->tile, at % side, at / side, spans); i-- > 0;)
            covering->misfits[at] |= covering->regions[spans[i].region].is_faulty;
    }
}

static void find_misfits(covering_t *covering)
{
    free(covering->regions);
    covering->regions = must_calloc(recast_region_limit(covering->tile), sizeof *covering->regions);
    recast_polygon_t polygon;
    for (int i = 0; recast_polygon(covering->tile, i, &polygon); i++)
        check_polygon(covering, &polygon);
    check_regions(covering);
}

/* Gives each misfit a square of half the side. Returns whether any could get one. */
static bool deepen(covering_t *covering)
{
    int side = covering->side;
    bool has_changed = false;
    for (int at = 0; at < side * side; at++) {
        int depth = covering->depths[at] + 1;
        if (!covering->misfits[at] || depth > DEPTH_MAX)
            continue;
        int size = 1 << square_shift(depth);
        int left = at % side / size * size;
        int top = at / side / size * size;
        for (int y = top; y < MIN(top + size, side); y++) {
            for (int x = left; x < MIN(left + size, side); x++) {
                uint8_t *own = &covering->depths[y * side + x];
                covering->misfits[y * side + x] &= *own >= depth;
                *own = (uint8_t)MAX(*own, depth);
            }
        }
        has_changed = true;
    }
    memset(covering->misfits, 0, (size_t)side * (size_t)side);
    return has_changed;
}

/* Recast outlines no region of one cell, though it may be all that joins two others. Like any outline, this one has
 * a corner wherever the neighbour changes. */
static void add_lone_cell(patches_t *patches, int x, int y, const recast_span_t *span)
{
    point_t corners[4];
    size_t count = 0;
    for (int way = 4; way-- > 0;) {
        if (span->beside[way] != span->beside[(way + 1) % 4])
            corners[count++] = (point_t){x + (way == 1 || way == 2), y + (way < 2), span->height};
    }
    if (count >= 3)
        patches_add(patches, corners, count, 1);
}

static void hand_over(covering_t *covering, patches_t *patches)
{
    recast_polygon_t polygon;
    for (int i = 0; recast_polygon(covering->tile, i, &polygon); i++) {
        size_t before = patches->list.count;
        patches_add_convex(patches, polygon.corners, polygon.count, covering->regions[polygon.region].cells);
        if (patches->list.count > before)
            covering->regions[polygon.region].cells = 0;
    }
    int side = covering->side;
    recast_span_t spans[RECAST_FLOORS_MAX];
    for (int at = 0; at < side * side; at++) {
        for (unsigned i = recast_spans(covering->tile, at % side, at / side, spans); i-- > 0;) {
            if (covering->regions[spans[i].region].cells == 1)
                add_lone_cell(patches, at % side, at / side, &spans[i]);
        }
    }
}

bool floor_tile_cover(recast_tile_t *tile, int side, double tolerance, patches_t *patches)
{
    size_t cells = (size_t)side * (size_t)side;
    covering_t covering = {.tile = tile,
                           .side = side,
                           .tolerance = tolerance,
                           .depths = must_calloc(cells, 1),
                           .colours = must_calloc(cells, 1),
                           .misfits = must_calloc(cells, sizeof(bool))};
    bool is_outlined = false;
    int rounds = 0;
    do {
        paint(&covering);
        is_outlined = recast_outline(tile, covering.colours);
        if (is_outlined)
            find_misfits(&covering);
    } while (is_outlined && ++rounds < ROUNDS_MAX && deepen(&covering));
    if (is_outlined)
        hand_over(&covering, patches);
    free(covering.depths);
    free(covering.colours);
    free(covering.misfits);
    free(covering.regions);
    return is_outlined;
}
