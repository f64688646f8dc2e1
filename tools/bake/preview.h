/* Draws a map from above, as an SVG picture that stands alone. */
#ifndef TOOLS_BAKE_PREVIEW_H
#define TOOLS_BAKE_PREVIEW_H

#include "common/ground/ground.h"

#include <stdio.h>

void preview_draw(FILE *out, const ground_t *ground, const char *title, const char *summary);

#endif
