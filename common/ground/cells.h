/* Turning a grid of square cells into a flat map. */
#ifndef COMMON_GROUND_CELLS_H
#define COMMON_GROUND_CELLS_H

#include "common/ground/shapes.h"

typedef enum { CELL_WALL, CELL_FLOOR, CELL_WATER } cell_kind_t;

typedef struct {
    uint32_t columns, rows;
    const uint8_t *kinds; /* cell_kind_t, row by row */
    point_t origin;       /* the corner of the first cell that has the least x and y */
    int32_t side;         /* in hundredths */
} cells_t;

/* Covers each kind with rectangles. Cells that touch only at a corner are not joined. The grid's far corner must be a
 * position, and the result needs shapes_check. */
void cells_to_shapes(const cells_t *cells, shapes_t *shapes);

#endif
