#include "common/ground/cells.h"

/* A rectangle has a corner wherever its neighbour changes, so its side bounds how many it has. */
enum { SIDE_MAX = 48 };
_Static_assert(4 * SIDE_MAX <= POLYGON_CORNERS_MAX, "every cell along a rectangle may have another neighbour");

typedef struct {
    int32_t column, row, width, height;
} rectangle_t;

typedef struct {
    const cells_t *cells;
    uint32_t *owners; /* by cell: 1 + its rectangle, or 0 */
} cover_t;

static bool is_inside(const cells_t *cells, int32_t column, int32_t row)
{
    return (uint32_t)column < cells->columns && (uint32_t)row < cells->rows;
}

static size_t index_of(const cells_t *cells, int32_t column, int32_t row)
{
    return (size_t)row * cells->columns + (size_t)column;
}

static uint32_t owner_at(const cover_t *cover, int32_t column, int32_t row)
{
    return is_inside(cover->cells, column, row) ? cover->owners[index_of(cover->cells, column, row)] : 0;
}

static bool is_free(const cover_t *cover, int32_t column, int32_t row, uint8_t kind)
{
    return is_inside(cover->cells, column, row) && cover->cells->kinds[index_of(cover->cells, column, row)] == kind &&
           !owner_at(cover, column, row);
}

/* Of the rectangles that start at this cell, the one with the most area, counting a long thin one for less: a search
 * is quickest over few polygons with few neighbours each. */
static rectangle_t best_rectangle(const cover_t *cover, int32_t column, int32_t row, uint8_t kind)
{
    rectangle_t best = {column, row, 0, 0};
    int32_t best_worth = 0;
    for (int32_t height = 1, widest = SIDE_MAX; height <= SIDE_MAX && widest; height++) {
        int32_t width = 0;
        while (width < widest && is_free(cover, column + width, row + height - 1, kind))
            width++;
        widest = width;
        int32_t worth = width * height * MIN(width, height);
        if (worth > best_worth) {
            best_worth = worth;
            best = (rectangle_t){column, row, width, height};
        }
    }
    return best;
}

/* Goes `steps` cells along one side, and adds a corner at its start and wherever the cell on its right has a new owner.
 */
static void add_side(const cover_t *cover, shapes_t *shapes, point_t *at, point_t step, int32_t steps)
{
    const cells_t *cells = cover->cells;
    uint32_t before = 0;
    for (int32_t i = 0; i < steps; i++, at->x += step.x, at->y += step.y) {
        uint32_t owner = owner_at(cover, at->x - (step.x < 0 || step.y < 0), at->y - (step.x > 0 || step.y < 0));
        if (i == 0 || owner != before)
            *VEC_ADD(&shapes->corners) = (point_t){(int32_t)(cells->origin.x + (int64_t)at->x * cells->side),
                                                   (int32_t)(cells->origin.y + (int64_t)at->y * cells->side), 0};
        before = owner;
    }
}

static void add_rectangle(const cover_t *cover, shapes_t *shapes, rectangle_t rectangle)
{
    size_t first = shapes->corners.count;
    point_t at = {rectangle.column, rectangle.row, 0};
    add_side(cover, shapes, &at, (point_t){1, 0, 0}, rectangle.width);
    add_side(cover, shapes, &at, (point_t){0, 1, 0}, rectangle.height);
    add_side(cover, shapes, &at, (point_t){-1, 0, 0}, rectangle.width);
    add_side(cover, shapes, &at, (point_t){0, -1, 0}, rectangle.height);
    bool is_water = cover->cells->kinds[index_of(cover->cells, rectangle.column, rectangle.row)] == CELL_WATER;
    *VEC_ADD(&shapes->outlines) =
        (outline_t){(uint8_t)(shapes->corners.count - first), is_water ? SURFACE_WATER : SURFACE_FLOOR};
}

void cells_to_shapes(const cells_t *cells, shapes_t *shapes)
{
    size_t count = (size_t)cells->columns * cells->rows;
    cover_t cover = {cells, must_calloc(count, sizeof(uint32_t))};
    VEC(rectangle_t) rectangles = {0};
    for (size_t i = 0; i < count; i++) {
        if (cells->kinds[i] == CELL_WALL || cover.owners[i])
            continue;
        rectangle_t found =
            best_rectangle(&cover, (int32_t)(i % cells->columns), (int32_t)(i / cells->columns), cells->kinds[i]);
        *VEC_ADD(&rectangles) = found;
        for (int32_t k = 0; k < found.width * found.height; k++)
            cover.owners[index_of(cells, found.column + k % found.width, found.row + k / found.width)] =
                (uint32_t)rectangles.count;
    }
    *shapes = (shapes_t){.is_flat = true};
    for (size_t i = 0; i < rectangles.count; i++)
        add_rectangle(&cover, shapes, rectangles.at[i]);
    VEC_FREE(&rectangles);
    free(cover.owners);
}
