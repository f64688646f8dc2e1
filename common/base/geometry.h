/* Distances in whole numbers, so that every machine agrees. */
#ifndef COMMON_BASE_GEOMETRY_H
#define COMMON_BASE_GEOMETRY_H

#include "common/base/inline.h"
#include "common/base/units.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* The squared distance between instances. */
#define FAR_AWAY UINT64_MAX

static inline uint64_t squared(int64_t length)
{
    return (uint64_t)length * (uint64_t)length;
}

static inline uint64_t distance_squared(point_t a, point_t b)
{
    return squared((int64_t)a.x - b.x) + squared((int64_t)a.y - b.y) + squared((int64_t)a.z - b.z);
}

static inline bool within(point_t a, point_t b, uint32_t radius)
{
    return distance_squared(a, b) <= squared(radius);
}

static inline bool same_point(point_t a, point_t b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* The square root, rounded up. Floating point gives that or one less: it is exact for every perfect square. */
static inline int64_t root_of(uint64_t square)
{
    int64_t root = (int64_t)__builtin_sqrt((double)square); /* needs no libm in libagro, even unoptimised */
    return root + (squared(root) < square);
}

/* To the nearest hundredth; halves go away from the start. */
static inline int32_t part_way(int32_t from, int32_t to, int64_t travel, int64_t distance)
{
    if (from == to)
        return from;
    int64_t span = (int64_t)to - from;
    int64_t sign = (span > 0) * 2 - 1; /* as a number, it is no branch for the processor to guess */
    return (int32_t)(from + (span * travel + sign * (distance / 2)) / distance);
}

/* The point `travel` along the line between two that are `distance` apart, or its end. */
STATIC_ALWAYS_INLINE point_t point_along(point_t from, point_t to, int64_t travel, int64_t distance)
{
    if (travel >= distance || distance <= 0)
        return to;
    return (point_t){part_way(from.x, to.x, travel, distance), part_way(from.y, to.y, travel, distance),
                     part_way(from.z, to.z, travel, distance)};
}

static inline int64_t distance_between(point_t a, point_t b)
{
    return root_of(distance_squared(a, b));
}

/* At most `travel` further on, stopping `short_by` from the goal. */
STATIC_ALWAYS_INLINE point_t step_toward(point_t from, point_t goal, int64_t travel, uint32_t short_by)
{
    if (within(from, goal, short_by))
        return from;
    int64_t distance = distance_between(from, goal);
    return point_along(from, goal, MIN(travel, distance - short_by), distance);
}

#endif
