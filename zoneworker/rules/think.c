/* What an entity does of its own accord, by its state. */
#include "common/base/inline.h"
#include "zoneworker/rules/abilities.h"
#include "zoneworker/rules/chase.h"
#include "zoneworker/rules/errand.h"
#include "zoneworker/rules/flee.h"
#include "zoneworker/rules/help.h"
#include "zoneworker/rules/homing.h"
#include "zoneworker/rules/idle.h"
#include "zoneworker/rules/legs.h"
#include "zoneworker/rules/patience.h"
#include "zoneworker/rules/pulse.h"
#include "zoneworker/rules/review.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/target.h"

/* One that has no path stands until homing_timeout, unless the game moves it or changes the map. */
static tick_t go_home(zone_t *zone, const entity_t *npc)
{
    bool has_path = homing_walk(zone, npc);
    bool waits_for_host = entity_template(zone, npc)->movement == MOVEMENT_HOST && npc->since != zone->now;
    if (npc->state == STATE_HOMING)
        return has_path && !waits_for_host ? zone->now + 1 : TICK_NEVER;
    return idle_has_a_life(zone, npc) ? zone->now + 1 : TICK_NEVER;
}

static tick_t follow_orders(zone_t *zone, const entity_t *npc, rank_t rank)
{
    if (npc->flags & IS_FLEEING) {
        flee_run(zone, npc);
        return zone->now + 1;
    }
    if (!(npc->flags & (IS_CONTROLLED | IS_CASTING)))
        errand_walk(zone, npc);
    homing_check(zone, npc, rank == RANK_SUPPRESSED);
    return zone->now + 1;
}

static void call_out(zone_t *zone, const entity_t *npc, bool has_just_called)
{
    if (entity_template(zone, npc)->help_repeats && !has_just_called)
        help_call_neighbours(zone, npc, npc->target);
    pulse_send(zone, npc);
}

/* Only its target's changes wake it, and then any entry's could matter. */
static bool must_watch_everyone(const zone_t *zone, const entity_t *npc, rank_t rank)
{
    return rank != RANK_NORMAL || npc->flags & HAS_MARKS ||
           (npc->flags & IS_ROOTED && entity_template(zone, npc)->rooted_retargets);
}

STATIC_ALWAYS_INLINE tick_t fight(zone_t *zone, const entity_t *npc, bool reviewing, pursuit_t *pursuit)
{
    if (patience_has_run_out(zone, npc)) {
        homing_turn(zone, npc, REASON_KITED);
        return zone->now + 1;
    }
    bool begins = !(npc->flags & HAD_TARGET);
    rank_t rank = target_choose(zone, npc, reviewing);
    if (reviewing)
        call_out(zone, npc, begins);
    if (flee_is_due(zone, npc))
        flee_in_fear(zone, npc);
    tick_t ability_at =
        has_abilities(zone, npc) ? abilities_think(zone, npc, begins ? npc->since : zone->now, reviewing) : TICK_NEVER;
    bool is_held = patience_hold(zone, npc);
    if (npc->flags & (IS_FLEEING | HAS_ERRAND))
        return follow_orders(zone, npc, rank);
    tick_t next = chase_target(zone, npc);
    if (!homing_check(zone, npc, rank == RANK_SUPPRESSED) || is_held || must_watch_everyone(zone, npc, rank))
        return zone->now + 1;
    if (chase_is_plain(zone, npc))
        *pursuit = next == zone->now + 1 ? PURSUIT_WALKS : PURSUIT_STANDS;
    return *pursuit == PURSUIT_WALKS ? ability_at : MIN(next, ability_at);
}

static tick_t live_without_enemies(zone_t *zone, const entity_t *entity)
{
    if (entity->state == STATE_HOMING)
        return go_home(zone, entity);
    return entity_is_idle_npc(entity) && idle_has_a_life(zone, entity) ? idle_live(zone, entity) : TICK_NEVER;
}

static inline tick_t think(zone_t *zone, const entity_t *entity, pursuit_t *pursuit)
{
    if (!entity->hate_count)
        return live_without_enemies(zone, entity);
    tick_t review_at = review_at_or_after(zone, entity, zone->now);
    bool reviewing = review_at == zone->now;
    if (reviewing) {
        review_list(zone, entity);
        review_at = tick_after(review_at, entity_template(zone, entity)->retarget_every);
    }
    if (!entity->hate_count)
        return TICK_NEVER;
    tick_t next = entity->flags & IS_PLAYER ? TICK_NEVER : fight(zone, entity, reviewing, pursuit);
    return MIN(next, review_at);
}

thought_t rules_think(zone_t *zone, const entity_t *entity)
{
    point_t was_at = entity->position;
    thought_t thought = {.pursuit = PURSUIT_NONE};
    thought.next = think(zone, entity, &thought.pursuit);
    if (zone->has_sleepers && entity->flags & IS_PLAYER) {
        tick_t waking = idle_wake_wanderers(zone, entity);
        return (thought_t){MIN(thought.next, waking), PURSUIT_NONE};
    }
    /* One that has left in this tick must not speak, for its id may be another's by now. */
    if (!legs_is_under_way(zone, entity) || !(entity->flags & IS_PRESENT))
        return thought;
    if (same_point(was_at, entity->position))
        legs_end(zone, entity);
    return (thought_t){zone->now + 1, PURSUIT_NONE};
}

bool rules_may_rest(const zone_t *zone, const entity_t *entity)
{
    if (entity->hate_count || entity->state == STATE_HOMING)
        return false;
    return !entity_is_idle_npc(entity) || !idle_has_a_life(zone, entity);
}
