/* What an entity does of its own accord, by its state. */
#include "zoneworker/rules/chase.h"
#include "zoneworker/rules/homing.h"
#include "zoneworker/rules/review.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/target.h"

static tick_t go_home(world_t *world, const entity_t *npc)
{
    homing_walk(world, npc);
    bool waits_for_host = entity_template(world, npc)->movement == MOVEMENT_HOST && npc->since != world->now;
    return npc->state == STATE_HOMING && !waits_for_host ? world->now + 1 : TICK_NEVER;
}

static tick_t fight(world_t *world, const entity_t *npc, bool reviewing)
{
    rank_t rank = target_choose(world, npc, reviewing);
    tick_t next = chase_target(world, npc);
    if (!homing_check(world, npc, rank == RANK_SUPPRESSED))
        return world->now + 1;
    /* Only its target's changes wake it, and with ranks in play any entry's could matter. */
    return rank != RANK_NORMAL || npc->flags & HAS_MARKS ? world->now + 1 : next;
}

bool rules_thought_needs_list(const world_t *world, const entity_t *entity)
{
    bool swings = entity->swing_at == world->now;
    return entity->hate_count && (!entity->target || entity->flags & HAS_MARKS || swings ||
                                  review_at_or_after(world, entity, world->now) == world->now);
}

tick_t rules_think(world_t *world, const entity_t *entity)
{
    if (!entity->hate_count)
        return entity->state == STATE_HOMING ? go_home(world, entity) : TICK_NEVER;
    tick_t review_at = review_at_or_after(world, entity, world->now);
    bool reviewing = review_at == world->now;
    if (reviewing) {
        review_list(world, entity);
        review_at = tick_after(review_at, entity_template(world, entity)->retarget_every);
    }
    if (!entity->hate_count)
        return TICK_NEVER;
    tick_t next = entity->flags & IS_PLAYER ? TICK_NEVER : fight(world, entity, reviewing);
    return MIN(next, review_at);
}
