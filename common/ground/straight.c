#include "common/ground/straight.h"

#include "common/base/inline.h"

/* The line has reached a corner: the polygon in which it goes on from there. A walk stops at a fork. */
static uint32_t pass_corner(const ground_t *ground, const corner_t *corner, heading_t line, bool over_water,
                            const corner_t **fork)
{
    if (!over_water && corner_is_fork(ground, corner)) {
        *fork = corner;
        return GROUND_NONE;
    }
    const corner_t *corners = ground_corners(ground);
    uint32_t index = (uint32_t)(corner - corners);
    touching_t each = {corner->polygon, corners, index, index, GROUND_NONE, over_water, true};
    while (each.polygon != GROUND_NONE && !corner_faces(corners, each.corner, line))
        touching_next(&each);
    return each.polygon;
}

/* The polygon that the line enters from this one: itself if the line ends in it, and GROUND_NONE at a wall. */
STATIC_ALWAYS_INLINE uint32_t pass_polygon(const ground_t *ground, uint32_t polygon, point_t from, point_t to,
                                           bool over_water, const corner_t **fork)
{
    const corner_t *corners = ground_corners(ground);
    const polygon_t *own = &ground_polygons(ground)[polygon];
    const corner_t *first = corners + own->first_corner;
    heading_t line = heading_to(from, to);
    int64_t end_side = cross(line, heading_to(from, first->at));
    for (const corner_t *edge = first + own->corner_count; edge-- != first;) {
        int64_t side = cross(line, heading_to(from, edge->at));
        if (side <= 0 && end_side >= 0 && side != end_side) {
            const corner_t *end = &corners[edge->next];
            if (side_of(edge->at, end->at, to) >= 0)
                return polygon;
            if (side == 0 || end_side == 0)
                return pass_corner(ground, side == 0 ? edge : end, line, over_water, fork);
            return (over_water ? edge->twin == GROUND_NONE : edge->is_wall) ? GROUND_NONE : corners[edge->twin].polygon;
        }
        end_side = side;
    }
    return polygon; /* the line has no length */
}

/* `to` must be within the map's bounds. */
static uint32_t follow(const ground_t *ground, footing_t from, point_t to, bool over_water, const corner_t **fork)
{
    for (uint32_t polygon = from.polygon, next; polygon != GROUND_NONE; polygon = next) {
        next = pass_polygon(ground, polygon, from.at, to, over_water, fork);
        if (next == polygon)
            return polygon;
    }
    return GROUND_NONE;
}

footing_t straight_walk(const ground_t *ground, footing_t from, point_t to)
{
    const corner_t *fork = NULL;
    uint32_t polygon =
        bounds_hold_on_the_level(&ground->bounds, to) ? follow(ground, from, to, false, &fork) : GROUND_NONE;
    return polygon == GROUND_NONE ? (footing_t){to, GROUND_NONE} : footing_in(ground, polygon, to);
}

footing_t straight_fork(const ground_t *ground, footing_t from, point_t to)
{
    const corner_t *fork = NULL;
    follow(ground, from, to, false, &fork);
    return fork ? (footing_t){fork->at, fork->polygon} : (footing_t){to, GROUND_NONE};
}

static bool touches(const ground_t *ground, footing_t footing, uint32_t polygon, bool over_water)
{
    touching_t each = touching_first(ground, footing, over_water);
    while (each.polygon != GROUND_NONE && each.polygon != polygon)
        touching_next(&each);
    return each.polygon == polygon;
}

/* A polygon is convex, so within one every line is clear. */
ALWAYS_INLINE bool straight_is_clear(const ground_t *ground, footing_t from, footing_t to, bool over_water)
{
    if (to.polygon == GROUND_NONE || to.polygon == from.polygon)
        return to.polygon != GROUND_NONE;
    const corner_t *fork = NULL;
    uint32_t polygon = follow(ground, from, to.at, over_water, &fork);
    return polygon == to.polygon || (polygon != GROUND_NONE && touches(ground, to, polygon, over_water));
}
