#include "zoneworker/plan.h"

#include "zoneworker/dump.h"
#include "zoneworker/rules/homing.h"
#include "zoneworker/rules/idle.h"
#include "zoneworker/rules/walk.h"

enum { POINTS_MAX = 4096 };

typedef VEC(point_t) points_t;

static bool is_chasing(const entity_t *npc)
{
    return npc->state == STATE_COMBAT && !(npc->flags & HAS_ERRAND);
}

/* A goto or a wander whose way is too long ends at once, so nobody sees one. */
static uint64_t limit_of(const zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    if (npc->state == STATE_HOMING)
        return homing_path_limit(template, stride_begin(zone, npc, speed_of(zone, npc)).travel);
    return is_chasing(npc) ? chase_limit_of(template) : UINT64_MAX;
}

/* The search that its next step would make. NULL if that finds nothing. */
static const path_t *search(const zone_t *zone, const ground_t *ground, const entity_t *npc, point_t goal)
{
    footing_t from = footing_of(zone, ground, npc);
    approach_t approach =
        is_chasing(npc) ? approach_to(zone, ground, npc, from, npc->target) : walk_approach(zone, ground, npc, goal);
    if (from.polygon == GROUND_NONE || approach.goal.polygon == GROUND_NONE)
        return NULL;
    return approach_path(zone, ground, npc, from, approach, limit_of(zone, npc));
}

/* A patrol that pauses has a goal too: one with no path spends nearly all its time so. */
static bool find_goal(const zone_t *zone, const entity_t *npc, point_t *goal)
{
    if (dump_speed_and_goal(zone, npc, goal))
        return true;
    return npc->state == STATE_IDLE && !(npc->flags & HAS_ERRAND) && route_of(zone, npc) && !idle_goal(zone, npc, goal);
}

/* False if it has a goal but no way there. */
static bool trace_path(const zone_t *zone, const entity_t *npc, points_t *points)
{
    point_t goal = {0};
    if (!find_goal(zone, npc, &goal) || (is_chasing(npc) && zone->views[npc->target].instance != npc->instance))
        return true;
    const ground_t *ground = ground_under(zone, npc);
    const path_t *path = ground ? search(zone, ground, npc, goal) : NULL;
    *VEC_ADD(points) = npc->position;
    if (!path)
        *VEC_ADD(points) = goal;
    for (size_t i = 0; path && i < path->turns.count && points->count < POINTS_MAX; i++)
        *VEC_ADD(points) = path->turns.at[i].at;
    return path || !ground;
}

static void trace_route(const zone_t *zone, const entity_t *npc, points_t *points)
{
    const patrol_route_t *route = route_of(zone, npc);
    for (uint32_t i = 0; route && i < MIN(route->point_count, POINTS_MAX); i++)
        *VEC_ADD(points) = settings_route_points(zone->settings)[route->first_point + i].at;
}

void plan_answer(const tables_t *tables, uint64_t id, outbox_t *outbox)
{
    slot_t slot = id ? directory_find(&tables->directory, id)->slot : 0;
    const entity_t *npc = slot && tables->zone_of[slot] == tables->number ? tables_entity(tables, slot) : NULL;
    if (!npc || npc->flags & IS_PLAYER)
        return;
    points_t path = {0};
    points_t route = {0};
    Agro__Plan plan = AGRO__PLAN__INIT;
    plan.aggro_radius = entity_template(&tables->zone, npc)->aggro_radius;
    plan.no_path = !trace_path(&tables->zone, npc, &path);
    trace_route(&tables->zone, npc, &route);
    plan.n_path = 3 * path.count;
    plan.path = (int32_t *)path.at;
    plan.n_route = 3 * route.count;
    plan.route = (int32_t *)route.at;
    Agro__Picture picture = AGRO__PICTURE__INIT;
    picture.plan = &plan;
    outbox_add_message(outbox, BUNDLE_ANSWER + ASK_SURVEY, &picture.base);
    VEC_FREE(&path);
    VEC_FREE(&route);
}
