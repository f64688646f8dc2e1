/* Paints outlines on a grid of cells. An outline takes every cell that it enters, so nothing is too thin to show. */
#ifndef TOOLS_BAKE_TILED_CANVAS_H
#define TOOLS_BAKE_TILED_CANVAS_H

#include "tools/bake/tiled_tileset.h"

/* In tiles. */
typedef struct {
    const tiled_point_t *corners;
    size_t count;
    bool is_filled; /* or else a line, whose ends are not joined */
} tiled_outline_t;

typedef struct {
    tiled_point_t origin; /* in tiles */
    int cells_per_tile;   /* along each axis */
    uint32_t columns, rows;
    uint8_t *kinds; /* row by row */
} tiled_canvas_t;

/* The nearest whole number if it is within rounding error of one, as after a quarter turn. */
double tiled_snap(double number);

/* What lies outside the canvas is dropped, but costs time in proportion to its length. */
void tiled_canvas_paint(tiled_canvas_t *canvas, tiled_outline_t outline, uint8_t kind);

/* The same for one tile, and quicker. */
void tiled_canvas_paint_tile(tiled_canvas_t *canvas, tiled_point_t at, uint8_t kind);

#endif
