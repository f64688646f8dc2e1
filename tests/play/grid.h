/* A map as its cells, and what follows from them by brute force. Lengths are hundredths, on the level. */
#ifndef TESTS_PLAY_GRID_H
#define TESTS_PLAY_GRID_H

#include "common/base/random.h"
#include "common/base/units.h"

#include <stdbool.h>

enum { GRID_SIZE = 12, GRID_CELL = 200 };

typedef struct {
    char rows[GRID_SIZE][GRID_SIZE + 1]; /* as in a text grid */
    int32_t shear;                       /* walks are measured as if each point's x were more by this times its y */
} play_grid_t;

/* Scattered walls and water, a long wall, a river that may cut it in two, and two floors that only touch. */
void play_grid_invent(play_grid_t *grid, random_t *random);

bool play_grid_is_barred(const play_grid_t *grid, int column, int row, bool for_sight);

/* 0 on a floor or its edge. */
double play_grid_to_floor(const play_grid_t *grid, point_t point);

/* Whether two open cells only touch there, so that the cells do not say which of them the point is in. */
bool play_grid_is_pinch(const play_grid_t *grid, point_t point);

bool play_grid_is_clear(const play_grid_t *grid, point_t a, point_t b, bool for_sight);

/* The length of a shortest walk; INFINITY if there is none within `limit`. */
double play_grid_walk(const play_grid_t *grid, point_t from, point_t to, double limit);

#endif
