#include "zoneworker/rules/walk.h"

#include "common/base/inline.h"
#include "common/ground/straight.h"
#include "zoneworker/rules/legs.h"

/* A path to a goal that has moved is kept this long, unless the goal has moved this far, in hundredths. */
#define SEARCH_EVERY_US (4 * SECOND_US / 10)
enum { GOAL_DRIFT_MAX = 400, TURNS_IN_A_TICK_MAX = 64, FORK_LUNGE_MAX = 25 };

STATIC_ALWAYS_INLINE walk_result_t fly(zone_t *zone, const entity_t *npc, stride_t *stride, point_t goal,
                                       uint32_t short_by)
{
    point_t from = npc->position;
    int64_t distance = distance_between(from, goal);
    int64_t wanted = MAX(distance - short_by, 0);
    int64_t travel = MIN(stride->travel, wanted);
    if (travel > 0)
        entity_set_position(zone, npc, point_along(from, goal, travel, distance));
    if (event_is_wanted(zone, EVENT_LEG))
        stride->aim = point_along(from, goal, wanted, distance);
    stride->travel -= travel;
    return travel == wanted ? WALK_ARRIVED : WALK_GOES_ON;
}

/* Rounding can put a point of a line that runs along a wall just inside it. One of its neighbours is then not. */
static footing_t step_near(const ground_t *ground, footing_t from, point_t place)
{
    static const heading_t nudges[] = {{0, 0}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    footing_t end = {place, GROUND_NONE};
    for (size_t i = 0; i < COUNT_OF(nudges) && end.polygon == GROUND_NONE; i++)
        end = straight_walk(ground, from, (point_t){place.x + nudges[i].x, place.y + nudges[i].y, place.z});
    return end;
}

/* Only a position is kept, and close to a fork two floors can round to one height. So a step that would be taken for
 * one on the other floor goes a little further, up to `most`. Returns its length. */
static int64_t step_clear_of_fork(const ground_t *ground, footing_t from, point_t goal, int64_t travel, int64_t most,
                                  footing_t *end)
{
    footing_t further = *end;
    for (int64_t length = travel; length <= most && further.polygon != GROUND_NONE;) {
        if (straight_is_clear(ground, further, footing_under(ground, further.at), false)) {
            *end = further;
            return length;
        }
        further = step_near(ground, from, point_along(from.at, goal, ++length, distance_between(from.at, goal)));
    }
    return travel;
}

/* As `fly`, over the ground. WALK_NO_PATH means that a wall is in the way, and it has not moved. */
STATIC_ALWAYS_INLINE walk_result_t tread(zone_t *zone, const entity_t *npc, const ground_t *ground, stride_t *stride,
                                         footing_t *from, point_t goal, uint32_t short_by)
{
    point_t start = ground->is_flat ? npc->position : from->at;
    int64_t distance = distance_between(start, goal);
    int64_t wanted = MAX(distance - short_by, 0);
    int64_t travel = MIN(stride->travel, wanted);
    point_t place = point_along(start, goal, travel, distance);
    /* Most steps stay in one polygon. One that reaches its goal often ends on a corner, whose footing is slow to find.
     */
    footing_t end =
        travel < distance ? terrain_footing(zone, ground, npc->slot, place) : (footing_t){place, GROUND_NONE};
    if (end.polygon != from->polygon)
        end = step_near(ground, *from, place);
    if (end.polygon == GROUND_NONE)
        return WALK_NO_PATH;
    if (ground->is_flat)
        end.at.z = place.z;
    else if (ground->has_forks)
        travel = step_clear_of_fork(ground, *from, goal, travel, MIN(travel + FORK_LUNGE_MAX, wanted), &end);
    entity_set_position(zone, npc, end.at);
    *from = end;
    if (event_is_wanted(zone, EVENT_LEG))
        stride->aim = point_along(start, goal, wanted, distance);
    stride->travel -= MIN(travel, stride->travel);
    return travel == wanted ? WALK_ARRIVED : WALK_GOES_ON;
}

static void keep_turn(zone_t *zone, const entity_t *npc, point_t turn, point_t goal, tick_t search_at)
{
    rare_t *rare = EDIT_RARE(zone, npc, turn_x, search_at);
    rare->turn_x = turn.x;
    rare->turn_y = turn.y;
    rare->goal_x = goal.x;
    rare->goal_y = goal.y;
    rare->search_at = search_at;
}

ALWAYS_INLINE void walk_forget_turn(zone_t *zone, const entity_t *npc)
{
    if (RARE(zone, npc, search_at))
        keep_turn(zone, npc, (point_t){0}, (point_t){0}, 0);
}

static inline bool knows_next_turn(const zone_t *zone, const entity_t *npc, point_t goal)
{
    tick_t search_at = RARE(zone, npc, search_at);
    point_t was_for = {RARE(zone, npc, goal_x), RARE(zone, npc, goal_y), goal.z};
    return search_at && within(was_for, goal, zone->now < search_at ? GOAL_DRIFT_MAX : 0);
}

point_t walk_next_turn(const zone_t *zone, const entity_t *npc, point_t goal)
{
    return RARE(zone, npc, search_at) ? (point_t){RARE(zone, npc, turn_x), RARE(zone, npc, turn_y), npc->position.z}
                                      : goal;
}

STATIC_ALWAYS_INLINE walk_result_t follow_path(zone_t *zone, const entity_t *npc, const ground_t *ground,
                                               stride_t *stride, footing_t from, approach_t approach, uint64_t limit)
{
    footing_t goal = approach.goal;
    if (from.polygon == GROUND_NONE || goal.polygon == GROUND_NONE)
        return WALK_NO_PATH;
    point_t onto = {from.at.x, from.at.y, ground->is_flat ? npc->position.z : from.at.z};
    bool is_off_ground =
        onto.x != npc->position.x || onto.y != npc->position.y || onto.z - npc->position.z > FOOTING_SINKS_MAX;
    if (is_off_ground && fly(zone, npc, stride, onto, 0) != WALK_ARRIVED)
        return WALK_GOES_ON;

    for (unsigned turns = 0; turns < TURNS_IN_A_TICK_MAX; turns++) {
        if (straight_is_clear(ground, from, goal, false)) {
            walk_forget_turn(zone, npc);
            return tread(zone, npc, ground, stride, &from, goal.at, approach.short_by);
        }
        bool knew = knows_next_turn(zone, npc, goal.at) && !footing_is_on_fork(ground, from);
        if (!knew) {
            if (turns && approach.prey && can_strike(zone, npc, &zone->views[approach.prey]))
                return WALK_ARRIVED;
            const path_t *path = approach_path(zone, ground, npc, from, approach, limit);
            if (!path) {
                walk_forget_turn(zone, npc);
                return WALK_NO_PATH;
            }
            from = path->start;
            keep_turn(zone, npc, path->turns.at[0].at, goal.at,
                      tick_after(zone->now, ticks_of(SEARCH_EVERY_US, zone->settings->tick_us)));
        }
        point_t turn = walk_next_turn(zone, npc, goal.at);
        turn.z = ground->is_flat ? npc->position.z : from.at.z;
        walk_result_t result = tread(zone, npc, ground, stride, &from, turn, 0);
        if (result == WALK_GOES_ON)
            break;
        walk_forget_turn(zone, npc);
        if (result == WALK_NO_PATH && !knew)
            return WALK_NO_PATH;
    }
    return WALK_GOES_ON;
}

static walk_result_t stride_at_on_map(zone_t *zone, const entity_t *npc, stride_t *stride, slot_t slot)
{
    const template_t *template = entity_template(zone, npc);
    const view_t *other = &zone->views[slot];
    const ground_t *ground = other->instance == npc->instance ? ground_under(zone, npc) : NULL;
    bool is_hidden = is_in_reach(zone, npc, other); /* or it would be striking */
    if (!ground)
        return fly(zone, npc, stride, other->position, is_hidden ? 0 : template->reach);
    footing_t from = footing_of(zone, ground, npc);
    approach_t approach = approach_to(zone, ground, npc, from, slot);
    /* On a slope, the last hundredth may be too little to move it on the level. */
    approach.short_by = is_hidden ? 0 : approach.short_by - MIN(approach.short_by, ground->is_flat ? 0U : 3U);
    return follow_path(zone, npc, ground, stride, from, approach, chase_limit_of(template));
}

ALWAYS_INLINE walk_result_t stride_at(zone_t *zone, const entity_t *npc, stride_t *stride, slot_t slot)
{
    if (zone->terrains) {
        stride_t copy = *stride; /* so that in open space the caller's can stay in registers */
        walk_result_t result = stride_at_on_map(zone, npc, &copy, slot);
        *stride = copy;
        return result;
    }
    return fly(zone, npc, stride, zone->views[slot].position, entity_template(zone, npc)->reach);
}

static footing_t footing_at(const zone_t *zone, const ground_t *ground, const entity_t *npc, point_t place,
                            uint32_t radius)
{
    footing_t footing = terrain_goal(zone, ground, npc->slot, place);
    if (footing_island(ground, footing) == GROUND_NONE)
        footing = footing_nearest(ground, place, radius, GROUND_NONE);
    if (ground->is_flat)
        footing.at.z = place.z;
    return footing;
}

walk_result_t stride_to(zone_t *zone, const entity_t *npc, stride_t *stride, point_t place, uint64_t limit)
{
    const ground_t *ground = ground_under(zone, npc);
    if (!ground)
        return fly(zone, npc, stride, place, 0);
    approach_t approach = walk_approach(zone, ground, npc, place);
    return follow_path(zone, npc, ground, stride, footing_of(zone, ground, npc), approach, limit);
}

approach_t walk_approach(const zone_t *zone, const ground_t *ground, const entity_t *npc, point_t place)
{
    return (approach_t){footing_at(zone, ground, npc, place, entity_template(zone, npc)->path_limit), 0, 0};
}

bool walk_is_possible(const zone_t *zone, const entity_t *npc, point_t place, uint64_t limit)
{
    const ground_t *ground = ground_under(zone, npc);
    return !ground ||
           terrain_path(zone, ground, footing_of(zone, ground, npc), footing_at(zone, ground, npc, place, 0), limit);
}

void stride_away(zone_t *zone, const entity_t *npc, stride_t *stride, point_t place, heading_t otherwise)
{
    const ground_t *ground = ground_under(zone, npc);
    walk_forget_turn(zone, npc);
    heading_t away = heading_to(place, npc->position);
    away = away.x || away.y ? away : otherwise;
    footing_t from = ground ? footing_of(zone, ground, npc) : (footing_t){npc->position, 0};
    if (from.polygon == GROUND_NONE)
        return;
    if (from.at.x != npc->position.x || from.at.y != npc->position.y) {
        fly(zone, npc, stride, (point_t){from.at.x, from.at.y, ground->is_flat ? npc->position.z : from.at.z}, 0);
        return;
    }
    /* It looks a second ahead, and only if that is barred on all sides, one step. */
    const int64_t lengths[] = {MAX(stride->speed, stride->travel), stride->travel};
    for (size_t i = 0; i < COUNT_OF(lengths) * VEERS; i++) {
        heading_t way = heading_veered(away, i % VEERS);
        point_t aim = point_ahead(ground && !ground->is_flat ? from.at : npc->position, way, lengths[i / VEERS]);
        if (!ground) {
            fly(zone, npc, stride, aim, 0);
            return;
        }
        if (straight_walk(ground, from, aim).polygon != GROUND_NONE &&
            tread(zone, npc, ground, stride, &from, aim, 0) != WALK_NO_PATH)
            return;
    }
}

ALWAYS_INLINE void stride_end(zone_t *zone, const entity_t *npc, const stride_t *stride)
{
    if (event_is_wanted(zone, EVENT_LEG) && !same_point(stride->start, npc->position))
        legs_follow(zone, npc, stride->start, stride->aim, stride->speed);
}

ALWAYS_INLINE void walk_jump(zone_t *zone, const entity_t *entity, point_t place)
{
    bool is_walker = !(entity->flags & IS_PLAYER) && !same_point(entity->position, place);
    entity_set_position(zone, entity, place);
    if (!is_walker)
        return;
    entity_wake(zone, entity);
    walk_forget_turn(zone, entity);
    if (event_is_wanted(zone, EVENT_LEG) && entity_template(zone, entity)->movement == MOVEMENT_BUILTIN)
        legs_note_jump(zone, entity);
}
