/* Draws a trace as an SVG picture that stands alone. */
#ifndef TOOLS_PLOT_SVG_H
#define TOOLS_PLOT_SVG_H

#include "tools/plot/trace.h"

#include <stdio.h>

void svg_draw(FILE *out, const trace_t *trace, uint64_t tick_us);

#endif
