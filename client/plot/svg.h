/* Draws a trace as an SVG picture that stands alone. */
#ifndef CLIENT_PLOT_SVG_H
#define CLIENT_PLOT_SVG_H

#include "client/plot/trace.h"

#include <stdio.h>

void svg_draw(FILE *out, const trace_t *trace, uint64_t tick_us);

#endif
