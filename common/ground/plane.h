/* Exact arithmetic on the level, for points of one map. */
#ifndef COMMON_GROUND_PLANE_H
#define COMMON_GROUND_PLANE_H

#include "common/base/geometry.h"

__extension__ typedef __int128 signed_wide_t;

/* From one point to another. */
typedef struct {
    int32_t x, y;
} heading_t;

static inline heading_t heading_to(point_t from, point_t to)
{
    return (heading_t){to.x - from.x, to.y - from.y};
}

/* Above 0 if `b` points to the left of `a`, and 0 if they are in line. */
static inline int64_t cross(heading_t a, heading_t b)
{
    return (int64_t)a.x * b.y - (int64_t)a.y * b.x;
}

static inline int64_t dot(heading_t a, heading_t b)
{
    return (int64_t)a.x * b.x + (int64_t)a.y * b.y;
}

/* Above 0 if `point` is to the left of the line from `from` to `to`. */
static inline int64_t side_of(point_t from, point_t to, point_t point)
{
    return cross(heading_to(from, to), heading_to(from, point));
}

static inline point_t point_ahead(point_t from, heading_t heading, int64_t length)
{
    int64_t size = distance_between((point_t){0, 0, 0}, (point_t){heading.x, heading.y, 0});
    if (size <= 0)
        return from;
    int64_t x = from.x + heading.x * length / size;
    int64_t y = from.y + heading.y * length / size;
    return (point_t){(int32_t)MAX(-POSITION_MAX, MIN(x, POSITION_MAX)),
                     (int32_t)MAX(-POSITION_MAX, MIN(y, POSITION_MAX)), from.z};
}

enum { VEERS = 7 };

/* Straight on for 0, and then ever further to each side, up to a right angle. */
static inline heading_t heading_veered(heading_t heading, size_t veer)
{
    /* Cosines and sines, in thousandths. */
    static const heading_t turns[VEERS] = {{1000, 0},   {866, 500}, {866, -500}, {500, 866},
                                           {500, -866}, {0, 1000},  {0, -1000}};
    point_t way = point_ahead((point_t){0, 0, 0}, heading, 1000);
    return (heading_t){way.x * turns[veer].x - way.y * turns[veer].y, way.x * turns[veer].y + way.y * turns[veer].x};
}

/* value * numerator / denominator, toward 0. */
static inline int32_t part_of(int32_t value, int64_t numerator, int64_t denominator)
{
    int64_t product = 0;
    if (__builtin_mul_overflow((int64_t)value, numerator, &product))
        return (int32_t)((signed_wide_t)value * numerator / denominator);
    return (int32_t)(product / denominator);
}

#endif
