/* A map for workloads: square plots, each with two thin walls that cross in its middle and taper to their ends. */
#ifndef TOOLS_BENCH_WALLS_H
#define TOOLS_BENCH_WALLS_H

#include "common/ground/shapes.h"

/* The plot that is centred on `centre`. Plots that share a side are joined. */
void walls_add_plot(shapes_t *shapes, point_t centre, int32_t side, int32_t wall_length);

#endif
