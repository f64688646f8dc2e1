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

/* A way from one point to another. */
typedef struct {
    int64_t x, y, z;
} offset_t;

static inline offset_t offset_between(point_t from, point_t to)
{
    return (offset_t){(int64_t)to.x - from.x, (int64_t)to.y - from.y, (int64_t)to.z - from.z};
}

static inline uint64_t offset_squared(offset_t offset)
{
    return squared(offset.x) + squared(offset.y) + squared(offset.z);
}

static inline uint64_t distance_squared(point_t a, point_t b)
{
    return offset_squared(offset_between(b, a));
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

/* That share of an offset along one axis, to the nearest hundredth; halves go away from the start. */
static inline int64_t part_of_offset(int64_t offset, int64_t travel, int64_t distance)
{
    int64_t half = (distance >> 1 ^ offset >> 63) - (offset >> 63); /* with the offset's sign, and no branch to guess */
    return offset ? (offset * travel + half) / distance : 0;
}

static inline int32_t part_way(int32_t from, int32_t to, int64_t travel, int64_t distance)
{
    return (int32_t)(from + part_of_offset((int64_t)to - from, travel, distance));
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

/* What is left of an offset after at most `travel`, stopping `short_by` from its end. It agrees with point_along. */
STATIC_ALWAYS_INLINE offset_t offset_left(offset_t offset, int64_t travel, uint32_t short_by)
{
    if (offset_squared(offset) <= squared(short_by))
        return offset;
    int64_t distance = root_of(offset_squared(offset));
    travel = MIN(travel, distance - short_by);
    return (offset_t){offset.x - part_of_offset(offset.x, travel, distance),
                      offset.y - part_of_offset(offset.y, travel, distance),
                      offset.z - part_of_offset(offset.z, travel, distance)};
}

static inline point_t point_before(point_t end, offset_t offset)
{
    return (point_t){(int32_t)(end.x - offset.x), (int32_t)(end.y - offset.y), (int32_t)(end.z - offset.z)};
}

#endif
