/* Where on a map someone stands. */
#ifndef COMMON_GROUND_FOOTING_H
#define COMMON_GROUND_FOOTING_H

#include "common/ground/ground.h"

/* A point that lies in the polygon or on its edge, at the polygon's height there. */
typedef struct {
    point_t at;
    uint32_t polygon; /* GROUND_NONE if there is no such footing */
} footing_t;

/* A floor may be this far above someone's feet, in hundredths, and still be the one that they stand on. */
enum { FOOTING_SINKS_MAX = 100 };

/* The floor under the point, or failing that the water. Of several it is the one nearest in height, and it is none if
 * a ceiling lies between. */
footing_t footing_under(const ground_t *ground, point_t point);

/* The same, and quicker if the point is in or near the polygon `guess`, which may be any number. */
footing_t footing_under_guessing(const ground_t *ground, point_t point, uint32_t guess);

/* The nearest point of one island, or of any if that is GROUND_NONE, that is no further than `radius`.
 * For someone who stands close to a thin wall, it is on their side. */
footing_t footing_nearest(const ground_t *ground, point_t point, uint32_t radius, uint32_t island);

/* The floor that someone means by a place whose height may be wrong or missing: the one under it; or if the place is
 * in the strip along a wall, the one beside it; or else the one nearest in height. `guess` is as above. */
footing_t footing_meant(const ground_t *ground, point_t place, uint32_t guess);

/* The point must be in the polygon. */
footing_t footing_in(const ground_t *ground, uint32_t polygon, point_t point);

static inline uint32_t footing_island(const ground_t *ground, footing_t footing)
{
    return footing.polygon == GROUND_NONE ? GROUND_NONE : ground_polygons(ground)[footing.polygon].island;
}

bool footing_is_on_fork(const ground_t *ground, footing_t footing);

/* A point on an edge or a corner is in several polygons. This goes through those that are joined there:
 *
 *     for (touching_t each = touching_first(ground, footing, false); each.polygon != GROUND_NONE; touching_next(&each))
 */
typedef struct {
    uint32_t polygon;
    const corner_t *corners;
    uint32_t corner, first; /* GROUND_NONE unless the point is a corner */
    uint32_t across;        /* otherwise the polygon that is still to come */
    bool over_water, anticlockwise;
} touching_t;

touching_t touching_first(const ground_t *ground, footing_t footing, bool over_water);
void touching_next(touching_t *touching);

#endif
