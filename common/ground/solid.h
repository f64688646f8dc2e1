/* The triangles of a 3D map: its walls, floors and ceilings. */
#ifndef COMMON_GROUND_SOLID_H
#define COMMON_GROUND_SOLID_H

#include "common/ground/ground.h"

/* Whether one crosses the line that runs `height` above the two points. */
bool solid_is_between(const ground_t *ground, point_t from, point_t to, int32_t height);

#endif
