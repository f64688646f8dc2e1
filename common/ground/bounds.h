/* Boxes along the axes, and a tree of them that finds what lies near a point or a line. */
#ifndef COMMON_GROUND_BOUNDS_H
#define COMMON_GROUND_BOUNDS_H

#include "common/base/units.h"

#include <stdbool.h>
#include <stddef.h>

/* Both ends are included. */
typedef struct {
    point_t min, max;
} bounds_t;

/* There must be at least one. */
bounds_t bounds_of(const point_t *points, size_t count);
bounds_t bounds_joined(bounds_t a, bounds_t b);

static inline bool bounds_hold_on_the_level(const bounds_t *bounds, point_t point)
{
    return (point.x >= bounds->min.x) & (point.x <= bounds->max.x) & (point.y >= bounds->min.y) &
           (point.y <= bounds->max.y);
}

enum { NOT_A_LEAF = -1 };

/* A node is followed by all that it holds, so a search is one loop: it goes on to the next node if this one's bounds
 * are of interest, and to `after` if not. */
typedef struct {
    bounds_t bounds;
    uint32_t after;
    int32_t item; /* or NOT_A_LEAF */
} bounds_node_t;

static inline size_t bounds_tree_size(size_t items)
{
    return items ? 2 * items - 1 : 0;
}

void bounds_tree_build(const bounds_t *items, size_t count, bounds_node_t *nodes);

#endif
