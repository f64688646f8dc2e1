#include "common/ground/footing.h"

#include "common/base/inline.h"
#include "common/ground/solid.h"

/* How many polygons a wrong guess may lead through, before the tree is the quicker way. */
enum { GUESSES_MAX = 5 };
/* In hundredths: the widest strip that baking leaves along a wall, and the least height of a room. */
enum { BESIDE_MAX = 300, STOREY_MIN = 200 };

/* An edge that has the point outside it, or NULL. With a margin of 1, a point on an edge is outside too. */
STATIC_ALWAYS_INLINE const corner_t *edge_before(const ground_t *ground, uint32_t polygon, point_t point, int margin)
{
    const polygon_t *own = &ground_polygons(ground)[polygon];
    const corner_t *first = ground_corners(ground) + own->first_corner;
    int64_t end_x = first->at.x - point.x, end_y = first->at.y - point.y;
    for (const corner_t *edge = first + own->corner_count; edge-- != first;) {
        int64_t x = edge->at.x - point.x, y = edge->at.y - point.y;
        if (x * end_y - y * end_x < margin)
            return edge;
        end_x = x;
        end_y = y;
    }
    return NULL;
}

static bool holds(const ground_t *ground, uint32_t polygon, point_t point)
{
    return !edge_before(ground, polygon, point, 0);
}

/* A polygon's heights are those of the triangles that fan out from its first corner. */
static int32_t height_in(const ground_t *ground, uint32_t polygon, point_t point)
{
    const corner_t *corners = ground_corners(ground) + ground_polygons(ground)[polygon].first_corner;
    point_t a = corners[0].at;
    for (unsigned i = 2; i < ground_polygons(ground)[polygon].corner_count; i++) {
        point_t b = corners[i - 1].at;
        point_t c = corners[i].at;
        int64_t area = side_of(a, b, c);
        if (area > 0 && side_of(a, c, point) <= 0)
            return a.z + part_of(b.z - a.z, side_of(c, a, point), area) +
                   part_of(c.z - a.z, side_of(a, b, point), area);
    }
    return a.z;
}

ALWAYS_INLINE footing_t footing_in(const ground_t *ground, uint32_t polygon, point_t point)
{
    point.z = ground->is_flat ? 0 : height_in(ground, polygon, point);
    return (footing_t){point, polygon};
}

static footing_t nearest_in_height(const ground_t *ground, point_t point, int64_t above_max)
{
    const bounds_node_t *tree = ground_polygon_tree(ground);
    footing_t best = {point, GROUND_NONE};
    uint64_t best_cost = UINT64_MAX;
    for (uint32_t at = 0; at < tree->after;) {
        const bounds_node_t *node = &tree[at];
        bool is_under = bounds_hold_on_the_level(&node->bounds, point);
        at = is_under ? at + 1 : node->after;
        if (!is_under || node->item == NOT_A_LEAF || !holds(ground, (uint32_t)node->item, point))
            continue;
        footing_t footing = footing_in(ground, (uint32_t)node->item, point);
        int64_t above = ground->is_flat ? 0 : (int64_t)footing.at.z - point.z;
        uint64_t cost = 2 * (uint64_t)llabs(above) + (footing_island(ground, footing) == GROUND_NONE);
        /* The number breaks ties, so that no answer depends on the tree's shape. */
        if (above <= above_max && (cost < best_cost || (cost == best_cost && footing.polygon < best.polygon))) {
            best = footing;
            best_cost = cost;
        }
    }
    return best;
}

static bool is_level_with(footing_t footing, point_t point, int64_t margin)
{
    return footing.polygon != GROUND_NONE && llabs((int64_t)footing.at.z - point.z) <= margin;
}

/* Baking keeps floors away from walls, so someone who is upstairs by a wall may have only the storey below. */
footing_t footing_under(const ground_t *ground, point_t point)
{
    footing_t best = nearest_in_height(ground, point, FOOTING_SINKS_MAX);
    if (ground->is_flat || best.polygon == GROUND_NONE || is_level_with(best, point, FOOTING_SINKS_MAX))
        return best;
    return solid_is_between(ground, point, best.at, FOOTING_SINKS_MAX) ? (footing_t){point, GROUND_NONE} : best;
}

/* The polygon across the edge; or if that is none or `but`, across the next such edge, which leads round a wall. */
static uint32_t polygon_past(const corner_t *corners, const corner_t *edge, uint32_t but)
{
    const corner_t *each = edge;
    do {
        if (each->twin != GROUND_NONE && corners[each->twin].polygon != but)
            return corners[each->twin].polygon;
        each = &corners[each->next];
    } while (each != edge);
    return GROUND_NONE;
}

/* A polygon near the guess that has the point inside its edges, or GROUND_NONE. */
STATIC_ALWAYS_INLINE uint32_t polygon_near(const ground_t *ground, point_t point, uint32_t guess)
{
    uint32_t before = GROUND_NONE;
    for (unsigned tried = 0; tried < GUESSES_MAX && guess < ground->polygon_count; tried++) {
        const corner_t *edge = edge_before(ground, guess, point, 1);
        if (!edge)
            return guess;
        guess = polygon_past(ground_corners(ground), edge, before);
        before = edge->polygon;
    }
    return GROUND_NONE;
}

ALWAYS_INLINE footing_t footing_under_guessing(const ground_t *ground, point_t point, uint32_t guess)
{
    uint32_t polygon =
        bounds_hold_on_the_level(&ground->bounds, point) ? polygon_near(ground, point, guess) : GROUND_NONE;
    if (polygon == GROUND_NONE || !ground_polygons(ground)[polygon].is_alone)
        return footing_under(ground, point);
    footing_t footing = footing_in(ground, polygon, point);
    return ground->is_flat || is_level_with(footing, point, FOOTING_SINKS_MAX) ? footing : footing_under(ground, point);
}

typedef struct {
    const ground_t *ground;
    point_t point;
    footing_t best;
    uint64_t distance_squared; /* of the best, or of the radius */
    bool needs_clear_line;
} nearest_footing_t;

static void offer(nearest_footing_t *nearest, uint32_t polygon, point_t point)
{
    footing_t footing = footing_in(nearest->ground, polygon, point);
    uint64_t distance = distance_squared(footing.at, nearest->point);
    bool is_nearer = distance < nearest->distance_squared ||
                     (distance == nearest->distance_squared && polygon < nearest->best.polygon);
    if (!is_nearer ||
        (nearest->needs_clear_line && solid_is_between(nearest->ground, nearest->point, footing.at, FOOTING_SINKS_MAX)))
        return;
    nearest->best = footing;
    nearest->distance_squared = distance;
}

/* The edge's nearest point is rarely whole, so this offers the whole ones around it that are in the polygon. */
static void offer_edge(nearest_footing_t *nearest, const corner_t *edge, point_t end)
{
    heading_t along = heading_to(edge->at, end);
    int64_t share = dot(along, heading_to(edge->at, nearest->point));
    offer(nearest, edge->polygon, edge->at);
    if (share <= 0 || share >= dot(along, along))
        return;
    point_t foot = {edge->at.x + part_of(along.x, share, dot(along, along)),
                    edge->at.y + part_of(along.y, share, dot(along, along)), 0};
    if (distance_squared(foot, (point_t){nearest->point.x, nearest->point.y, 0}) / 2 > nearest->distance_squared + 8)
        return;
    for (int32_t i = 0; i < 9; i++) {
        point_t near = {foot.x + i % 3 - 1, foot.y + i / 3 - 1, 0};
        if (holds(nearest->ground, edge->polygon, near))
            offer(nearest, edge->polygon, near);
    }
}

static void offer_polygon(nearest_footing_t *nearest, uint32_t polygon)
{
    const corner_t *corners = ground_corners(nearest->ground);
    const polygon_t *own = &ground_polygons(nearest->ground)[polygon];
    if (holds(nearest->ground, polygon, nearest->point)) {
        offer(nearest, polygon, nearest->point);
        return;
    }
    for (uint32_t i = own->first_corner; i < own->first_corner + own->corner_count; i++)
        offer_edge(nearest, &corners[i], corners[corners[i].next].at);
}

static uint64_t distance_squared_to_bounds(const bounds_t *bounds, point_t point)
{
    return distance_squared(point, (point_t){MAX(bounds->min.x, MIN(point.x, bounds->max.x)),
                                             MAX(bounds->min.y, MIN(point.y, bounds->max.y)),
                                             MAX(bounds->min.z, MIN(point.z, bounds->max.z))});
}

static footing_t search_nearest(const ground_t *ground, point_t point, uint32_t radius, uint32_t island,
                                bool needs_clear_line)
{
    const bounds_node_t *tree = ground_polygon_tree(ground);
    point.z = ground->is_flat ? 0 : point.z;
    nearest_footing_t nearest = {
        ground, point, {point, GROUND_NONE}, squared(MIN(radius, GROUND_EXTENT_MAX)), needs_clear_line};
    for (uint32_t at = 0; at < tree->after;) {
        const bounds_node_t *node = &tree[at];
        bool is_near = distance_squared_to_bounds(&node->bounds, point) <= nearest.distance_squared;
        at = is_near ? at + 1 : node->after;
        if (!is_near || node->item == NOT_A_LEAF)
            continue;
        uint32_t own = ground_polygons(ground)[node->item].island;
        if (own != GROUND_NONE && (island == GROUND_NONE || own == island))
            offer_polygon(&nearest, (uint32_t)node->item);
    }
    return nearest.best;
}

footing_t footing_nearest(const ground_t *ground, point_t point, uint32_t radius, uint32_t island)
{
    footing_t nearest = search_nearest(ground, point, radius, island, false);
    if (ground->is_flat || nearest.polygon == GROUND_NONE ||
        !solid_is_between(ground, point, nearest.at, FOOTING_SINKS_MAX))
        return nearest;
    footing_t beside = search_nearest(ground, point, MIN(radius, BESIDE_MAX), island, true);
    return is_level_with(beside, point, FOOTING_SINKS_MAX) ? beside : nearest;
}

footing_t footing_meant(const ground_t *ground, point_t place, uint32_t guess)
{
    footing_t under = footing_under_guessing(ground, place, guess);
    if (ground->is_flat || under.polygon != GROUND_NONE)
        return under;
    footing_t other = nearest_in_height(ground, place, INT64_MAX);
    if (is_level_with(other, place, STOREY_MIN))
        return other;
    footing_t beside = search_nearest(ground, place, BESIDE_MAX, GROUND_NONE, true);
    bool is_on_solid = solid_is_between(ground, place, (point_t){place.x, place.y, place.z - 2 * FOOTING_SINKS_MAX},
                                        FOOTING_SINKS_MAX);
    return is_on_solid && is_level_with(beside, place, FOOTING_SINKS_MAX) ? beside : other;
}

touching_t touching_first(const ground_t *ground, footing_t footing, bool over_water)
{
    const corner_t *corners = ground_corners(ground);
    const polygon_t *own = &ground_polygons(ground)[footing.polygon];
    touching_t touching = {footing.polygon, corners, GROUND_NONE, GROUND_NONE, GROUND_NONE, over_water, true};
    for (uint32_t i = own->first_corner; i < own->first_corner + own->corner_count; i++) {
        heading_t back = heading_to(footing.at, corners[i].at);
        heading_t on = heading_to(footing.at, corners[corners[i].next].at);
        if (!back.x && !back.y)
            touching.corner = touching.first = i;
        else if (cross(back, on) == 0 && dot(back, on) < 0 &&
                 (over_water ? corners[i].twin != GROUND_NONE : !corners[i].is_wall))
            touching.across = corners[corners[i].twin].polygon;
    }
    return touching;
}

/* Round a corner it goes anticlockwise until it is back or meets a wall, and after a wall the other way. */
void touching_next(touching_t *touching)
{
    touching->polygon = touching->across;
    touching->across = GROUND_NONE;
    if (touching->corner == GROUND_NONE)
        return;
    uint32_t next = corner_round(touching->corners, touching->corner, touching->anticlockwise, touching->over_water);
    if (next == GROUND_NONE && touching->anticlockwise) {
        touching->anticlockwise = false;
        next = corner_round(touching->corners, touching->first, false, touching->over_water);
    }
    touching->corner = next == touching->first ? GROUND_NONE : next;
    touching->polygon = touching->corner == GROUND_NONE ? GROUND_NONE : touching->corners[next].polygon;
}

ALWAYS_INLINE bool footing_is_on_fork(const ground_t *ground, footing_t footing)
{
    uint32_t corner = ground->has_forks ? touching_first(ground, footing, false).corner : GROUND_NONE;
    return corner != GROUND_NONE && corner_is_fork(ground, &ground_corners(ground)[corner]);
}
