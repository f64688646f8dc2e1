/* A* in the manner of Cui, Harabor and Grastien, "Compromise-free Pathfinding on a Navigation Mesh" (2017).
 *
 * A shortest path is straight but where it goes round a bend. From the start, and from each bend that it has reached,
 * the search spreads cones of directions from polygon to polygon. A cone's sides pass through corners, so what lies in
 * it is decided exactly. Only the estimates that order the work are rounded. */
#include "common/ground/path.h"

#include "common/base/prefetch.h"
#include "common/ground/straight.h"

#include <string.h>

/* Lengths here are in sixteenths of a hundredth. An estimate from rounded points can be too long by under the slack. */
enum { FINE = 16, ESTIMATE_SLACK = 3 * FINE };

/* Where a straight leg begins. */
typedef struct {
    point_t at;
    uint32_t corner; /* in the polygon through which it was seen */
    uint32_t before; /* GROUND_NONE for the start, which has a root for each polygon that it is in */
    int64_t walked;
} root_t;

/* The directions from `right` anticlockwise to `left`, under half a turn, that enter a polygon through `edge`. */
typedef struct {
    heading_t right, left;
    uint32_t root, edge; /* with an edge of GROUND_NONE, it stands for the root itself */
} cone_t;

typedef struct {
    int64_t estimate;
    uint32_t cone;
} queued_t;

struct path_scratch {
    VEC(root_t) roots;
    VEC(cone_t) cones;
    VEC(queued_t) queue;        /* a binary heap */
    VEC(uint32_t) root_of_bend; /* good only if that root exists and is at that bend, so it is never cleared */
    VEC(uint32_t) goal_polygons;
};

typedef struct {
    const ground_t *ground;
    const corner_t *corners;
    struct path_scratch *scratch;
    point_t goal;
    int64_t best;       /* the length of the best path so far, or just over the limit */
    uint32_t best_root; /* from which that goes straight to the goal */
    uint32_t steps;
} search_t;

/* A little over the truth, so that of two equal paths the one with fewer turns wins. IEEE 754 fixes every bit of a
 * square root, and the product is exact, so all machines agree. */
static inline int64_t length_of(heading_t heading)
{
    return (int64_t)(sqrt((double)dot(heading, heading)) * FINE) + 1;
}

/* Of equals the newest goes first, which is the one that is further along. */
static bool goes_first(queued_t a, queued_t b)
{
    return a.estimate < b.estimate || (a.estimate == b.estimate && a.cone > b.cone);
}

static void enqueue(search_t *search, cone_t cone, int64_t estimate)
{
    struct path_scratch *scratch = search->scratch;
    if (estimate >= search->best)
        return;
    queued_t queued = {estimate, (uint32_t)scratch->cones.count};
    *VEC_ADD(&scratch->cones) = cone;
    size_t at = scratch->queue.count;
    *VEC_ADD(&scratch->queue) = queued;
    for (; at && goes_first(queued, scratch->queue.at[(at - 1) / 2]); at = (at - 1) / 2)
        scratch->queue.at[at] = scratch->queue.at[(at - 1) / 2];
    scratch->queue.at[at] = queued;
}

static cone_t dequeue(struct path_scratch *scratch)
{
    queued_t *heap = scratch->queue.at;
    cone_t first = scratch->cones.at[heap[0].cone];
    size_t count = --scratch->queue.count;
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && goes_first(heap[child + 1], heap[child]);
        if (!goes_first(heap[child], heap[count]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return first;
}

static heading_t minus(heading_t a, heading_t b)
{
    return (heading_t){a.x - b.x, a.y - b.y};
}

/* The least that is left from the cone's root to the goal, by way of the cone's part of its edge. */
static int64_t least_left(const search_t *search, const cone_t *cone)
{
    point_t root = search->scratch->roots.at[cone->root].at;
    const corner_t *edge = &search->corners[cone->edge];
    heading_t start = heading_to(root, edge->at);
    heading_t along = heading_to(edge->at, search->corners[edge->next].at);
    heading_t goal = heading_to(root, search->goal);
    int64_t beyond = cross(along, minus(goal, start));
    if (beyond < 0) { /* the path must come back over the edge, so it is as long as one to the goal's mirror image */
        goal.x += part_of(2 * along.y, beyond, dot(along, along));
        goal.y -= part_of(2 * along.x, beyond, dot(along, along));
    }
    if (cross(cone->right, goal) >= 0 && cross(goal, cone->left) >= 0)
        return length_of(goal) - ESTIMATE_SLACK;
    heading_t side = cross(cone->right, goal) < 0 ? cone->right : cone->left;
    int64_t to_edge = cross(start, along);
    int64_t to_side = cross(side, along);
    if (to_side && to_edge != to_side)
        side = (heading_t){part_of(side.x, to_edge, to_side), part_of(side.y, to_edge, to_side)};
    return length_of(side) + length_of(minus(goal, side)) - ESTIMATE_SLACK;
}

static int64_t estimate_of(const search_t *search, const cone_t *cone)
{
    return search->scratch->roots.at[cone->root].walked + least_left(search, cone);
}

static bool holds_goal(const search_t *search, uint32_t polygon)
{
    for (size_t i = 0; i < search->scratch->goal_polygons.count; i++) {
        if (search->scratch->goal_polygons.at[i] == polygon)
            return true;
    }
    return false;
}

static void reach_goal(search_t *search, uint32_t root)
{
    const root_t *from = &search->scratch->roots.at[root];
    int64_t length = from->walked + length_of(heading_to(from->at, search->goal));
    if (length < search->best) {
        search->best = length;
        search->best_root = root;
    }
}

/* GROUND_NONE if the search has not reached it. */
static uint32_t root_at_bend(const search_t *search, uint32_t bend)
{
    const struct path_scratch *scratch = search->scratch;
    uint32_t root = scratch->root_of_bend.at[bend];
    return root < scratch->roots.count && scratch->roots.at[root].before != GROUND_NONE &&
                   search->corners[scratch->roots.at[root].corner].bend == bend
               ? root
               : GROUND_NONE;
}

/* A root sees this corner, in the direction `way`. It is worth going to only if the obstacle there is to one side. */
static void reach_bend(search_t *search, uint32_t root, uint32_t corner, heading_t way)
{
    struct path_scratch *scratch = search->scratch;
    const corner_t *seen = &search->corners[corner];
    const heading_t *walls = ground_bends(search->ground)[seen->bend - 1].walls;
    if (cross(way, walls[0]) < 0 ? cross(way, walls[1]) > 0 : cross(way, walls[0]) > 0 && cross(way, walls[1]) < 0)
        return;
    int64_t walked = scratch->roots.at[root].walked + length_of(way);
    uint32_t known = root_at_bend(search, seen->bend);
    if (known != GROUND_NONE && scratch->roots.at[known].walked <= walked)
        return;
    cone_t cone = {.root = (uint32_t)scratch->roots.count, .edge = GROUND_NONE};
    scratch->root_of_bend.at[seen->bend] = cone.root;
    *VEC_ADD(&scratch->roots) = (root_t){seen->at, corner, root, walked};
    enqueue(search, cone, walked + length_of(heading_to(seen->at, search->goal)));
}

static inline bool leads_somewhere(const search_t *search, const corner_t *edge)
{
    return !edge->is_wall && (!edge->is_dead_end || holds_goal(search, search->corners[edge->twin].polygon));
}

/* Looks from a root over a polygon that it stands in. With `ahead`, only to the left of that, or to its right. */
static void look_around(search_t *search, uint32_t root, uint32_t polygon, heading_t ahead, bool to_the_left)
{
    const polygon_t *own = &ground_polygons(search->ground)[polygon];
    point_t from = search->scratch->roots.at[root].at;
    search->steps++;
    if (holds_goal(search, polygon))
        reach_goal(search, root);
    for (uint32_t i = own->first_corner; i < own->first_corner + own->corner_count; i++) {
        const corner_t *edge = &search->corners[i];
        cone_t cone = {heading_to(from, edge->at), heading_to(from, search->corners[edge->next].at), root, edge->twin};
        bool right_is_wanted = to_the_left ? cross(ahead, cone.right) >= 0 : cross(ahead, cone.right) <= 0;
        bool left_is_wanted = to_the_left ? cross(ahead, cone.left) >= 0 : cross(ahead, cone.left) <= 0;
        if (edge->bend && right_is_wanted && (cone.right.x || cone.right.y))
            reach_bend(search, root, i, cone.right);
        if (cross(cone.right, cone.left) <= 0 || !leads_somewhere(search, edge))
            continue;
        cone.right = right_is_wanted ? cone.right : ahead;
        cone.left = left_is_wanted ? cone.left : ahead;
        if (cross(cone.right, cone.left) > 0)
            enqueue(search, cone, estimate_of(search, &cone));
    }
}

/* From a bend, only what the obstacle hid from the root before is new: from straight ahead round to the wall. */
static void go_round_bend(search_t *search, uint32_t root)
{
    root_t bend = search->scratch->roots.at[root];
    heading_t ahead = heading_to(search->scratch->roots.at[bend.before].at, bend.at);
    for (int anticlockwise = 0; anticlockwise < 2; anticlockwise++) {
        uint32_t corner = bend.corner;
        while (corner != GROUND_NONE && !corner_faces(search->corners, corner, ahead))
            corner = corner_round(search->corners, corner, anticlockwise, false);
        for (heading_t from = ahead; corner != GROUND_NONE; from = (heading_t){0}) {
            look_around(search, root, search->corners[corner].polygon, from, anticlockwise);
            corner = corner_round(search->corners, corner, anticlockwise, false);
        }
    }
}

/* Of the cones that leave a polygon, the most promising. The others are queued. */
typedef struct {
    cone_t cone;
    int64_t estimate; /* only once there are two */
    unsigned count;
} leaving_t;

static void add_leaving(search_t *search, leaving_t *leaving, cone_t cone)
{
    if (!leaving->count++) {
        leaving->cone = cone;
        return;
    }
    if (leaving->count == 2)
        leaving->estimate = estimate_of(search, &leaving->cone);
    int64_t estimate = estimate_of(search, &cone);
    if (estimate >= leaving->estimate) {
        enqueue(search, cone, estimate);
        return;
    }
    enqueue(search, leaving->cone, leaving->estimate);
    leaving->cone = cone;
    leaving->estimate = estimate;
}

/* Carries a cone over its polygon. If just one leaves it, or one that would be the next in the queue, that becomes
 * `cone` and the result is true. */
static bool cross_polygon(search_t *search, cone_t *cone)
{
    const corner_t *corners = search->corners;
    const cone_t entering = *cone;
    point_t from = search->scratch->roots.at[entering.root].at;
    heading_t goal = heading_to(from, search->goal);
    search->steps++;
    if (holds_goal(search, corners[entering.edge].polygon) && cross(entering.right, goal) >= 0 &&
        cross(goal, entering.left) >= 0) {
        reach_goal(search, entering.root);
        return false; /* nothing else in the cone can do better */
    }

    leaving_t leaving = {.count = 0};
    uint32_t first = corners[entering.edge].next;
    heading_t right = heading_to(from, corners[first].at);
    int64_t past_right = cross(entering.right, right);
    for (uint32_t i = first; i != entering.edge; i = corners[i].next) {
        heading_t left = heading_to(from, corners[corners[i].next].at);
        int64_t next_past_right = cross(entering.right, left);
        int64_t short_of_left = cross(left, entering.left);
        if (past_right >= 0 && corners[i].bend && i != first)
            reach_bend(search, entering.root, i, right);
        if (next_past_right > 0 && leads_somewhere(search, &corners[i])) {
            cone_t part = {past_right > 0 ? right : entering.right, short_of_left > 0 ? left : entering.left,
                           entering.root, corners[i].twin};
            if (cross(part.right, part.left) > 0)
                add_leaving(search, &leaving, part);
        }
        if (short_of_left < 0)
            break;
        right = left;
        past_right = next_past_right;
    }
    const struct path_scratch *scratch = search->scratch;
    *cone = leaving.cone;
    if (leaving.count < 2 || (leaving.estimate < search->best &&
                              (!scratch->queue.count || leaving.estimate <= scratch->queue.at[0].estimate)))
        return leaving.count > 0;
    enqueue(search, leaving.cone, leaving.estimate);
    return false;
}

/* On a large map, a short search would spend its time waiting for these one after another. */
static void fetch_around(const search_t *search, uint32_t polygon)
{
    const polygon_t *own = &ground_polygons(search->ground)[polygon];
    const corner_t *first = search->corners + own->first_corner;
    for (const corner_t *edge = first; edge < first + own->corner_count; edge++) {
        if (edge->bend) {
            prefetch(&ground_bends(search->ground)[edge->bend - 1]);
            prefetch(&search->scratch->root_of_bend.at[edge->bend]);
        }
        if (!edge->is_wall) {
            prefetch(&search->corners[edge->twin]);
            prefetch_offset(&search->corners[edge->twin], 2 * sizeof *edge);
        }
    }
}

static void begin(search_t *search, footing_t from, footing_t to)
{
    struct path_scratch *scratch = search->scratch;
    scratch->roots.count = scratch->cones.count = scratch->queue.count = scratch->goal_polygons.count = 0;
    while (scratch->root_of_bend.count <= search->ground->bend_count)
        *VEC_ADD(&scratch->root_of_bend) = 0;
    fetch_around(search, from.polygon);
    for (touching_t each = touching_first(search->ground, to, false); each.polygon != GROUND_NONE; touching_next(&each))
        *VEC_ADD(&scratch->goal_polygons) = each.polygon;
    for (touching_t each = touching_first(search->ground, from, false); each.polygon != GROUND_NONE;
         touching_next(&each)) {
        uint32_t corner = ground_polygons(search->ground)[each.polygon].first_corner;
        *VEC_ADD(&scratch->roots) = (root_t){from.at, corner, GROUND_NONE, 0};
        look_around(search, (uint32_t)scratch->roots.count - 1, each.polygon, (heading_t){0}, true);
    }
}

static path_result_t run(search_t *search)
{
    struct path_scratch *scratch = search->scratch;
    while (scratch->queue.count && scratch->queue.at[0].estimate < search->best && search->steps < PATH_STEPS_MAX) {
        cone_t cone = dequeue(scratch);
        const root_t *root = &scratch->roots.at[cone.root];
        if (root->before != GROUND_NONE && root_at_bend(search, search->corners[root->corner].bend) != cone.root)
            continue; /* a shorter way there has been found since */
        if (cone.edge == GROUND_NONE)
            go_round_bend(search, cone.root);
        while (cone.edge != GROUND_NONE && search->steps < PATH_STEPS_MAX && cross_polygon(search, &cone))
            continue;
    }
    if (search->steps >= PATH_STEPS_MAX)
        return PATH_TOO_HARD;
    return search->best_root == GROUND_NONE ? PATH_TOO_LONG : PATH_FOUND;
}

static void list_turns(const search_t *search, path_t *path)
{
    const root_t *roots = search->scratch->roots.at;
    const root_t *root = &roots[search->best_root];
    for (; root->before != GROUND_NONE; root = &roots[root->before])
        path->turns.count++;
    path->start.polygon = search->corners[root->corner].polygon;
    VEC_RESERVE(&path->turns, path->turns.count);
    root = &roots[search->best_root];
    for (size_t at = path->turns.count; at--; root = &roots[root->before])
        path->turns.at[at] = (footing_t){root->at, search->corners[root->corner].polygon};
}

static void turn_at_first_fork(const ground_t *ground, path_t *path)
{
    footing_t fork = straight_fork(ground, path->start, path->turns.at[0].at);
    if (fork.polygon == GROUND_NONE)
        return;
    VEC_RESERVE(&path->turns, path->turns.count + 1);
    memmove(path->turns.at + 1, path->turns.at, path->turns.count++ * sizeof fork);
    path->turns.at[0] = fork;
}

path_result_t path_find(const ground_t *ground, footing_t from, footing_t to, uint64_t length_limit, path_t *path)
{
    path->turns.count = path->length = 0;
    path->start = from;
    if (footing_island(ground, from) == GROUND_NONE || footing_island(ground, from) != footing_island(ground, to))
        return PATH_NONE;
    int64_t limit = (int64_t)MIN(length_limit, INT64_MAX / 2 / FINE) * FINE + FINE / 2;
    int64_t length = length_of(heading_to(from.at, to.at));
    if (length > limit)
        return PATH_TOO_LONG;
    if (!straight_is_clear(ground, from, to, false)) {
        path->scratch = path->scratch ? path->scratch : must_calloc(1, sizeof *path->scratch);
        search_t search = {ground, ground_corners(ground), path->scratch, to.at, limit + 1, GROUND_NONE, 0};
        begin(&search, from, to);
        path_result_t result = run(&search);
        if (result != PATH_FOUND)
            return result;
        list_turns(&search, path);
        length = search.best;
    }
    *VEC_ADD(&path->turns) = to;
    if (ground->has_forks)
        turn_at_first_fork(ground, path);
    path->length = (uint64_t)(length + FINE / 2) / FINE;
    return PATH_FOUND;
}

void path_free(path_t *path)
{
    if (path->scratch) {
        VEC_FREE(&path->scratch->roots);
        VEC_FREE(&path->scratch->cones);
        VEC_FREE(&path->scratch->queue);
        VEC_FREE(&path->scratch->root_of_bend);
        VEC_FREE(&path->scratch->goal_polygons);
    }
    free(path->scratch);
    free(path->turns.at);
    *path = (path_t){0};
}
