/* A 3D map made from a grid: slanted triangles, upright walls, and a ramp to a gallery that is a second floor. */
#ifndef TESTS_PLAY_HILLS_H
#define TESTS_PLAY_HILLS_H

#include "tests/play/grid.h"

#include <stdio.h>

/* As an .agromap. */
void play_hills_write(const play_grid_t *grid, FILE *file);

#endif
