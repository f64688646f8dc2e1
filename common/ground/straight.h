/* Following a straight line over a map. A line may run along a wall and touch its corners.
 * Only a path knows which floor is meant beyond a fork, so a walk ends there, and one from a fork keeps to its polygon.
 */
#ifndef COMMON_GROUND_STRAIGHT_H
#define COMMON_GROUND_STRAIGHT_H

#include "common/ground/footing.h"

/* Where one stands after walking straight to `to`, whose height does not matter. No footing if a wall is in the way. */
footing_t straight_walk(const ground_t *ground, footing_t from, point_t to);

/* The fork at which that walk would end, or no footing. `to` is on the map. */
footing_t straight_fork(const ground_t *ground, footing_t from, point_t to);

/* Whether the line ends on that very footing, and not on another floor. */
bool straight_is_clear(const ground_t *ground, footing_t from, footing_t to, bool over_water);

#endif
