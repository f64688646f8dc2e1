#include "common/ground/straight.h"

/* The line has reached a corner: the polygon in which it goes on from there. */
static uint32_t pass_corner(const ground_t *ground, const corner_t *corner, heading_t line, bool over_water)
{
    touching_t each = touching_first(ground, (footing_t){corner->at, corner->polygon}, over_water);
    while (each.polygon != GROUND_NONE && !corner_faces(each.corners, each.corner, line))
        touching_next(&each);
    return each.polygon;
}

/* The polygon that the line enters from this one: itself if the line ends in it, and GROUND_NONE at a wall. */
static uint32_t pass_polygon(const ground_t *ground, uint32_t polygon, point_t from, point_t to, bool over_water)
{
    const corner_t *corners = ground_corners(ground);
    const polygon_t *own = &ground_polygons(ground)[polygon];
    heading_t line = heading_to(from, to);
    int64_t side = cross(line, heading_to(from, corners[own->first_corner].at));
    for (uint32_t i = own->first_corner; i < own->first_corner + own->corner_count; i++) {
        const corner_t *edge = &corners[i];
        const corner_t *end = &corners[edge->next];
        int64_t start_side = side;
        side = cross(line, heading_to(from, end->at));
        if (start_side > 0 || side < 0 || start_side == side)
            continue;
        if (side_of(edge->at, end->at, to) >= 0)
            return polygon;
        if (start_side == 0 || side == 0)
            return pass_corner(ground, side == 0 ? end : edge, line, over_water);
        return (over_water ? edge->twin == GROUND_NONE : edge->is_wall) ? GROUND_NONE : corners[edge->twin].polygon;
    }
    return polygon; /* the line has no length */
}

static uint32_t follow(const ground_t *ground, footing_t from, point_t to, bool over_water)
{
    if (!bounds_hold_on_the_level(&ground->bounds, to))
        return GROUND_NONE;
    for (uint32_t polygon = from.polygon, next; polygon != GROUND_NONE; polygon = next) {
        next = pass_polygon(ground, polygon, from.at, to, over_water);
        if (next == polygon)
            return polygon;
    }
    return GROUND_NONE;
}

footing_t straight_walk(const ground_t *ground, footing_t from, point_t to)
{
    uint32_t polygon = follow(ground, from, to, false);
    return polygon == GROUND_NONE ? (footing_t){to, GROUND_NONE} : footing_in(ground, polygon, to);
}

bool straight_is_clear(const ground_t *ground, footing_t from, footing_t to, bool over_water)
{
    uint32_t polygon = to.polygon == GROUND_NONE ? GROUND_NONE : follow(ground, from, to.at, over_water);
    if (polygon == GROUND_NONE || polygon == to.polygon)
        return polygon != GROUND_NONE;
    touching_t each = touching_first(ground, to, over_water);
    while (each.polygon != GROUND_NONE && each.polygon != polygon)
        touching_next(&each);
    return each.polygon == polygon;
}
