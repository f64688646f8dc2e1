#include "tools/bake/tiled_canvas.h"

#include "common/base/units.h"

#include <math.h>
#include <string.h>

/* Where an edge passes the middle of a row. */
typedef struct {
    uint32_t row, column; /* the first cell whose middle is beyond it */
} crossing_t;

typedef VEC(crossing_t) crossings_t;

double tiled_snap(double number)
{
    return fabs(number - round(number)) < 1e-3 ? round(number) : number;
}

static tiled_point_t in_cells(const tiled_canvas_t *canvas, tiled_point_t point)
{
    return (tiled_point_t){tiled_snap((point.x - canvas->origin.x) * canvas->cells_per_tile),
                           tiled_snap((point.y - canvas->origin.y) * canvas->cells_per_tile)};
}

static uint32_t clamp(double number, uint32_t max)
{
    return (uint32_t)MIN(MAX(number, 0), max);
}

static void paint_box(tiled_canvas_t *canvas, tiled_point_t min, tiled_point_t max, uint8_t kind)
{
    uint32_t left = clamp(floor(min.x), canvas->columns), right = clamp(ceil(max.x), canvas->columns);
    for (size_t row = clamp(floor(min.y), canvas->rows), end = clamp(ceil(max.y), canvas->rows); row < end; row++)
        memset(canvas->kinds + row * canvas->columns + left, kind, right - left);
}

void tiled_canvas_paint_tile(tiled_canvas_t *canvas, tiled_point_t at, uint8_t kind)
{
    paint_box(canvas, in_cells(canvas, at), in_cells(canvas, (tiled_point_t){at.x + 1, at.y + 1}), kind);
}

static double x_at(tiled_point_t from, tiled_point_t to, double y)
{
    return from.y == to.y ? from.x : from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
}

/* The cells that the edge passes through. One that runs between cells has none. */
static void paint_edge(tiled_canvas_t *canvas, tiled_point_t from, tiled_point_t to, uint8_t kind)
{
    double top = fmin(from.y, to.y), bottom = fmax(from.y, to.y);
    for (uint32_t row = clamp(floor(top), canvas->rows); row < clamp(ceil(bottom), canvas->rows); row++) {
        double enters = tiled_snap(x_at(from, to, fmax(row, top)));
        double leaves = tiled_snap(x_at(to, from, fmin(row + 1, bottom)));
        paint_box(canvas, (tiled_point_t){fmin(enters, leaves), row}, (tiled_point_t){fmax(enters, leaves), row + 1},
                  kind);
    }
}

/* Along an edge that runs between cells, paints one side wherever neither is painted yet. */
static void paint_seam(tiled_canvas_t *canvas, tiled_point_t from, tiled_point_t to, uint8_t kind)
{
    bool is_level = from.y == to.y;
    if (!is_level && from.x != to.x)
        return;
    double line = is_level ? from.y : from.x, a = is_level ? from.x : from.y, b = is_level ? to.x : to.y;
    uint32_t lines = is_level ? canvas->rows : canvas->columns, length = is_level ? canvas->columns : canvas->rows;
    if (line != floor(line) || line <= 0 || line >= lines)
        return;
    size_t across = is_level ? canvas->columns : 1, along = is_level ? 1 : canvas->columns;
    for (size_t i = clamp(floor(fmin(a, b)), length); i < clamp(ceil(fmax(a, b)), length); i++) {
        size_t cell = (size_t)line * across + i * along;
        if (canvas->kinds[cell - across] != kind)
            canvas->kinds[cell] = kind;
    }
}

static void add_crossings(const tiled_canvas_t *canvas, tiled_point_t from, tiled_point_t to, crossings_t *crossings)
{
    uint32_t end = clamp(ceil(fmax(from.y, to.y) - 0.5), canvas->rows);
    for (uint32_t row = clamp(ceil(fmin(from.y, to.y) - 0.5), canvas->rows); row < end; row++)
        *VEC_ADD(crossings) = (crossing_t){row, clamp(ceil(x_at(from, to, row + 0.5) - 0.5), canvas->columns)};
}

static int by_row_and_column(const void *a, const void *b)
{
    const crossing_t *first = a, *second = b;
    RETURN_IF_DIFFERENT(first->row, second->row);
    RETURN_IF_DIFFERENT(first->column, second->column);
    return 0;
}

static void paint_between(tiled_canvas_t *canvas, crossings_t *crossings, uint8_t kind)
{
    if (crossings->count)
        qsort(crossings->at, crossings->count, sizeof(crossing_t), by_row_and_column);
    for (size_t i = 0; i + 1 < crossings->count; i += 2) {
        crossing_t in = crossings->at[i], out = crossings->at[i + 1];
        paint_box(canvas, (tiled_point_t){in.column, in.row}, (tiled_point_t){out.column, in.row + 1}, kind);
    }
}

void tiled_canvas_paint(tiled_canvas_t *canvas, tiled_outline_t outline, uint8_t kind)
{
    size_t edges = outline.count - (outline.count && !outline.is_filled);
    crossings_t crossings = {0};
    for (size_t i = 0; i < edges; i++) {
        tiled_point_t from = in_cells(canvas, outline.corners[i]);
        tiled_point_t to = in_cells(canvas, outline.corners[(i + 1) % outline.count]);
        paint_edge(canvas, from, to, kind);
        if (outline.is_filled)
            add_crossings(canvas, from, to, &crossings);
    }
    paint_between(canvas, &crossings, kind);
    VEC_FREE(&crossings);
    for (size_t i = 0; i < edges; i++)
        paint_seam(canvas, in_cells(canvas, outline.corners[i]),
                   in_cells(canvas, outline.corners[(i + 1) % outline.count]), kind);
    /* Two seams may meet only at a point, which would leave a notch in the bend. */
    for (size_t i = 1; i < edges && !outline.is_filled; i++) {
        tiled_point_t bend = in_cells(canvas, outline.corners[i]);
        paint_box(canvas, bend, (tiled_point_t){floor(bend.x) + 1, floor(bend.y) + 1}, kind);
    }
}
