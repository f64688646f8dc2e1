/* What an entity does of its own accord, by its state. */
#include "zoneworker/rules/chase.h"
#include "zoneworker/rules/homing.h"
#include "zoneworker/rules/review.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/target.h"

static tick_t go_home(zone_t *zone, const entity_t *npc)
{
    homing_walk(zone, npc);
    bool waits_for_host = entity_template(zone, npc)->movement == MOVEMENT_HOST && npc->since != zone->now;
    return npc->state == STATE_HOMING && !waits_for_host ? zone->now + 1 : TICK_NEVER;
}

static tick_t fight(zone_t *zone, const entity_t *npc, bool reviewing)
{
    rank_t rank = target_choose(zone, npc, reviewing);
    tick_t next = chase_target(zone, npc);
    if (!homing_check(zone, npc, rank == RANK_SUPPRESSED))
        return zone->now + 1;
    /* Only its target's changes wake it, and with ranks in play any entry's could matter. */
    return rank != RANK_NORMAL || npc->flags & HAS_MARKS ? zone->now + 1 : next;
}

tick_t rules_think(zone_t *zone, const entity_t *entity)
{
    if (!entity->hate_count)
        return entity->state == STATE_HOMING ? go_home(zone, entity) : TICK_NEVER;
    tick_t review_at = review_at_or_after(zone, entity, zone->now);
    bool reviewing = review_at == zone->now;
    if (reviewing) {
        review_list(zone, entity);
        review_at = tick_after(review_at, entity_template(zone, entity)->retarget_every);
    }
    if (!entity->hate_count)
        return TICK_NEVER;
    tick_t next = entity->flags & IS_PLAYER ? TICK_NEVER : fight(zone, entity, reviewing);
    return MIN(next, review_at);
}
