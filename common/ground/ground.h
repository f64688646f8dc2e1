/* A map, ready to be asked about. It is one block that holds no pointer and is never written, so processes can share
 * it. Every answer about it is the same on every machine. */
#ifndef COMMON_GROUND_GROUND_H
#define COMMON_GROUND_GROUND_H

#include "common/ground/bounds.h"
#include "common/ground/plane.h"
#include "common/ground/shapes.h"

#define GROUND_NONE UINT32_MAX

typedef struct {
    uint32_t first_corner;
    uint32_t island; /* the same for all that can be walked between, from 0; GROUND_NONE for water */
    uint8_t corner_count;
    uint8_t ways_out; /* its edges that are not walls */
    bool is_alone;    /* no other is known to lie over or under it */
} polygon_t;

/* A polygon's corner, and the edge from there to its next. */
typedef struct {
    point_t at;
    uint32_t polygon;
    uint32_t next, previous;  /* in that polygon */
    uint32_t twin;            /* the same edge in the polygon across it, or GROUND_NONE */
    uint32_t bend : 30;       /* 1 + its index among the bends, or 0 */
    uint32_t is_wall : 1;     /* nobody walks across the edge: it has no twin, or water is on one side */
    uint32_t is_dead_end : 1; /* the polygon across the edge has no other way out */
} corner_t;

/* A point where the floor goes more than half way round an obstacle. Shortest paths turn nowhere else. It is a fork if
 * the floor goes all the way round, as at the foot of a ramp: one direction from it can then lead to two floors. */
typedef struct {
    heading_t walls[2]; /* the ways in which the obstacle's sides leave it; zeros for a fork */
} bend_t;

typedef struct {
    uint64_t bytes; /* of the whole block */
    bounds_t bounds;
    bool is_flat, has_water, has_forks;
    uint32_t polygon_count, corner_count, bend_count, triangle_count, island_count;
    uint64_t polygons, corners, bends, triangles, polygon_tree, triangle_tree; /* offsets */
} ground_t;

/* The shapes must have passed shapes_check. NULL, with the reason, if two polygons have one edge in the same direction,
 * or the floor passes through itself. Free it with free(). */
ground_t *ground_build(const shapes_t *shapes, char why[GROUND_WHY_BYTES]);

static inline const polygon_t *ground_polygons(const ground_t *ground)
{
    return (const polygon_t *)((const char *)ground + ground->polygons);
}

static inline const corner_t *ground_corners(const ground_t *ground)
{
    return (const corner_t *)((const char *)ground + ground->corners);
}

static inline const bend_t *ground_bends(const ground_t *ground)
{
    return (const bend_t *)((const char *)ground + ground->bends);
}

static inline const triangle_t *ground_triangles(const ground_t *ground)
{
    return (const triangle_t *)((const char *)ground + ground->triangles);
}

static inline const bounds_node_t *ground_polygon_tree(const ground_t *ground)
{
    return (const bounds_node_t *)((const char *)ground + ground->polygon_tree);
}

static inline const bounds_node_t *ground_triangle_tree(const ground_t *ground)
{
    return (const bounds_node_t *)((const char *)ground + ground->triangle_tree);
}

static inline bool corner_is_fork(const ground_t *ground, const corner_t *corner)
{
    const heading_t *wall = ground->has_forks && corner->bend ? ground_bends(ground)[corner->bend - 1].walls : NULL;
    return wall && !wall->x && !wall->y;
}

/* The corner at the same point in the next polygon round it, or GROUND_NONE if the edge between them bars the way. */
static inline uint32_t corner_round(const corner_t *corners, uint32_t corner, bool anticlockwise, bool over_water)
{
    const corner_t *edge = &corners[anticlockwise ? corners[corner].previous : corner];
    if (over_water ? edge->twin == GROUND_NONE : edge->is_wall)
        return GROUND_NONE;
    return anticlockwise ? edge->twin : corners[edge->twin].next;
}

/* Whether a step from the corner in that direction stays in its polygon, or on its edge. */
static inline bool corner_faces(const corner_t *corners, uint32_t corner, heading_t heading)
{
    const corner_t *own = &corners[corner];
    return cross(heading_to(own->at, corners[own->next].at), heading) >= 0 &&
           cross(heading, heading_to(own->at, corners[own->previous].at)) >= 0;
}

#endif
