/* Line of sight. */
#ifndef COMMON_GROUND_SIGHT_H
#define COMMON_GROUND_SIGHT_H

#include "common/ground/ground.h"

/* On a flat map the line must stay over floor or water. In 3D it runs between points `eye_height` above the two, and
 * must pass through no triangle. The answer is the same either way round. */
bool sight_is_clear(const ground_t *ground, point_t from, point_t to, int32_t eye_height);

#endif
