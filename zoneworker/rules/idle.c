#include "zoneworker/rules/idle.h"

#include "common/base/inline.h"
#include "zoneworker/rules/chance.h"
#include "zoneworker/rules/errand.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/walk.h"

/* A patrol that has no path to a point waits this long, and goes on to the next. */
#define PATROL_RETRY_US (2 * SECOND_US)
enum { PLACES_TRIED = 8, POINTS_IN_A_TICK_MAX = 64 };

static const route_point_t *next_point(const zone_t *zone, const entity_t *npc, const patrol_route_t *route)
{
    return &settings_route_points(
        zone->settings)[route->first_point + RARE(zone, npc, route_point) % route->point_count];
}

static tick_t patrol(zone_t *zone, const entity_t *npc, const patrol_route_t *route)
{
    stride_t stride = stride_begin(zone, npc, entity_template(zone, npc)->walk_speed);
    tick_t wait = 0;
    for (uint32_t passed = 0; !wait && passed < MIN(route->point_count, POINTS_IN_A_TICK_MAX); passed++) {
        const route_point_t *point = next_point(zone, npc, route);
        walk_result_t result = stride_to(zone, npc, &stride, point->at, UINT64_MAX);
        if (result == WALK_GOES_ON)
            break;
        wait = result == WALK_ARRIVED ? point->wait : ticks_of(PATROL_RETRY_US, zone->settings->tick_us);
        SET_RARE(zone, npc, route_point, (RARE(zone, npc, route_point) + 1) % route->point_count);
    }
    stride_end(zone, npc, &stride);
    SET_RARE(zone, npc, pause_until, wait ? tick_after(zone->now + 1, wait) : 0);
    return zone->now + 1;
}

static void pause_for(zone_t *zone, const entity_t *npc, tick_t least)
{
    random_t chance = chance_for(zone, npc, CHANCE_PAUSE);
    tick_t more = random_below(&chance, entity_template(zone, npc)->wander_every);
    SET_RARE(zone, npc, pause_until, tick_after(tick_after(zone->now + 1, least), more));
}

static bool is_near_player(const zone_t *zone, const entity_t *npc, slot_t slot)
{
    const view_t *player = &zone->views[slot];
    return slot && (player->flags & (IS_PRESENT | IS_PLAYER)) == (IS_PRESENT | IS_PLAYER) &&
           is_within(npc, player, zone->settings->wake_radius);
}

static uint64_t wander_limit(const zone_t *zone, const entity_t *npc)
{
    return 4 * (uint64_t)wander_radius_of(zone, npc) + (uint64_t)distance_between(npc->position, npc->home);
}

static int32_t coordinate_near(random_t *chance, int32_t centre, uint32_t radius)
{
    int64_t at = (int64_t)centre - radius + random_below(chance, 2 * radius + 1);
    return (int32_t)MAX(-POSITION_MAX, MIN(at, POSITION_MAX));
}

static void choose_a_place(zone_t *zone, const entity_t *npc)
{
    random_t chance = chance_for(zone, npc, CHANCE_WANDER);
    uint32_t radius = wander_radius_of(zone, npc);
    for (unsigned tried = 0; tried < PLACES_TRIED; tried++) {
        point_t place = npc->home;
        place.x = coordinate_near(&chance, place.x, radius);
        place.y = coordinate_near(&chance, place.y, radius);
        if (within(place, npc->home, radius) && walk_is_possible(zone, npc, place, wander_limit(zone, npc))) {
            errand_set_place(zone, npc, place);
            SET_RARE(zone, npc, is_wandering, true);
            SET_RARE(zone, npc, pause_until, 0);
            return;
        }
    }
    pause_for(zone, npc, entity_template(zone, npc)->wander_every / 2);
}

/* It walks, pauses, and walks again while the player who woke it is near. Otherwise it waits for another. */
static tick_t wander(zone_t *zone, const entity_t *npc)
{
    if (RARE(zone, npc, pause_until) && is_near_player(zone, npc, holder_of(zone, RARE(zone, npc, waker_id)))) {
        choose_a_place(zone, npc);
    } else if (RARE(zone, npc, pause_until)) {
        SET_RARE(zone, npc, pause_until, 0);
        SET_RARE(zone, npc, waker_id, 0);
    }
    if (!RARE(zone, npc, is_wandering))
        return RARE(zone, npc, pause_until) ? RARE(zone, npc, pause_until) : TICK_NEVER;

    stride_t stride = stride_begin(zone, npc, entity_template(zone, npc)->walk_speed);
    walk_result_t result = stride_to(zone, npc, &stride, errand_place(zone, npc), wander_limit(zone, npc));
    stride_end(zone, npc, &stride);
    if (result == WALK_GOES_ON)
        return zone->now + 1;
    errand_set_place(zone, npc, (point_t){0});
    SET_RARE(zone, npc, is_wandering, false);
    pause_for(zone, npc, entity_template(zone, npc)->wander_every / 2);
    return RARE(zone, npc, pause_until);
}

tick_t idle_live(zone_t *zone, const entity_t *npc)
{
    if (npc->flags & IS_CONTROLLED)
        return TICK_NEVER;
    if (npc->flags & HAS_ERRAND) {
        errand_walk(zone, npc);
        return zone->now + 1;
    }
    if (!entity_template(zone, npc)->walk_speed || !speed_of(zone, npc))
        return TICK_NEVER;
    if (RARE(zone, npc, pause_until) > zone->now)
        return RARE(zone, npc, pause_until);
    const patrol_route_t *route = route_of(zone, npc);
    return route ? patrol(zone, npc, route) : wander(zone, npc);
}

bool idle_goal(const zone_t *zone, const entity_t *npc, point_t *goal)
{
    const patrol_route_t *route = route_of(zone, npc);
    *goal = route ? next_point(zone, npc, route)->at : errand_place(zone, npc);
    return route ? RARE(zone, npc, pause_until) <= zone->now : RARE(zone, npc, is_wandering);
}

bool rules_waits_for_player(const zone_t *zone, const entity_t *entity)
{
    return entity_is_idle_npc(entity) && wanders(zone, entity) && !(entity->flags & HAS_ERRAND) &&
           !RARE(zone, entity, pause_until) && !RARE(zone, entity, is_wandering);
}

/* Its id says in which tick of the second, so that they do not all do it at once. */
tick_t idle_wake_wanderers(zone_t *zone, const entity_t *player)
{
    tick_t every = ticks_of(SECOND_US, zone->settings->tick_us);
    tick_t past = (tick_t)((zone->now + (random_mix(player->id) >> 1)) % every);
    if (!past && player->flags & IS_PRESENT)
        send_everywhere(zone, player, (message_t){.kind = MESSAGE_PLAYER_NEAR});
    return tick_after(zone->now, every - past);
}

void message_player_near(zone_t *zone, const message_t *message)
{
    const entities_t *near = nearby_sleepers(zone, &zone->views[message->from]);
    for (size_t i = 0; i < near->count; i++) {
        if (rules_waits_for_player(zone, near->at[i])) {
            SET_RARE(zone, near->at[i], waker_id, message->from_id);
            pause_for(zone, near->at[i], 0);
        }
    }
}

ALWAYS_INLINE void idle_settle(zone_t *zone, const entity_t *npc)
{
    if (!entity_is_idle_npc(npc) || !wanders(zone, npc))
        return;
    entity_edit(zone, npc)->home = npc->position;
    if (RARE(zone, npc, is_wandering)) {
        errand_set_place(zone, npc, (point_t){0});
        SET_RARE(zone, npc, is_wandering, false);
    }
}
