#include "zoneworker/rules/chase.h"

#include "common/base/inline.h"
#include "zoneworker/rules/patience.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/review.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/walk.h"

/* It would otherwise forget one who sleeps long, and notice them again in a loop. */
static tick_t stand_over(zone_t *zone, const entity_t *npc)
{
    if (review_at_or_after(zone, npc, zone->now) == zone->now)
        hates_edit(zone, npc, hates_find(zone, npc, npc->target))->kept = zone->now;
    return TICK_NEVER;
}

static tick_t swing(zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    if (!template->swing_damage)
        return TICK_NEVER;
    if (ranks_is_spared(zone, npc, npc->target))
        return stand_over(zone, npc);
    if (npc->swing_at <= zone->now) {
        entity_set_swing_at(zone, npc, tick_after(zone->now, MAX(template->swing_every, 1)));
        /* Even if the swing is refused, or it would forget an immune target and notice it again in a loop. */
        hates_edit(zone, npc, hates_find(zone, npc, npc->target))->kept = zone->now;
        send_to(zone, npc, npc->target, (message_t){.kind = MESSAGE_SWING, .amount = template->swing_damage});
        patience_note_attack(zone, npc, template->swing_damage);
    }
    return npc->swing_at;
}

/* Anything new that can change a step or a swing must be ruled out by chase_is_plain, or be known to rules_pursue. */
tick_t chase_target(zone_t *zone, const entity_t *npc)
{
    const view_t *target = &zone->views[npc->target];
    if (npc->flags & (IS_STUNNED | IS_INCAPACITATED | IS_CASTING))
        return TICK_NEVER;
    if (can_strike(zone, npc, target))
        return swing(zone, npc);
    if (npc->flags & IS_ROOTED || entity_template(zone, npc)->movement == MOVEMENT_HOST)
        return TICK_NEVER;
    if (npc->flags & HAS_MARKS && ranks_has_no_path(zone, npc, hates_find(zone, npc, npc->target)))
        return TICK_NEVER;
    stride_t stride = stride_begin(zone, npc, speed_of(zone, npc));
    walk_result_t result = stride_at(zone, npc, &stride, npc->target);
    stride_end(zone, npc, &stride);
    if (can_strike(zone, npc, target))
        return swing(zone, npc);
    if (result != WALK_GOES_ON && zone->terrains)
        ranks_check_path(zone, npc, hates_find(zone, npc, npc->target));
    return zone->now + 1;
}

ALWAYS_INLINE bool chase_is_plain(const zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    return !(npc->flags & (IS_OTHERWISE_ENGAGED | IS_IMPATIENT | IS_PINNED | HAS_OWN_SPEED)) && template->speed &&
           template->movement == MOVEMENT_BUILTIN && !RARE(zone, npc, slow_until) && !RARE(zone, npc, gives_up_at);
}

bool rules_allow_pursuit(const zone_t *zone)
{
    return !zone->terrains && !event_is_wanted(zone, EVENT_LEG);
}

/* It leaves to a thought whatever is more than a step: a swing, the leash, and a target that has lost its rank. */
ALWAYS_INLINE thought_t rules_pursue(zone_t *zone, const entity_t *npc)
{
    const thought_t unsure = {TICK_NEVER, PURSUIT_NONE};
    const template_t *template = entity_template(zone, npc);
    const view_t *target = &zone->views[npc->target];
    if (target->flags & SUPPRESSING_FLAGS || target->instance != npc->instance)
        return unsure;
    offset_t left = offset_left(offset_between(npc->position, target->position),
                                travel_in_a_tick(zone, template->speed), template->reach);
    bool is_there = offset_squared(left) <= squared(template->reach);
    point_t end = point_before(target->position, left);
    tick_t swing_at = template->swing_damage ? npc->swing_at : TICK_NEVER;
    swing_at |= TICK_NEVER * !is_there; /* never, unless it is there: as a branch, that could not be guessed */
    if (swing_at <= zone->now || (template->homing != HOMING_NONE && !within(end, npc->home, template->leash_radius)))
        return unsure;
    entity_set_position(zone, npc, end);
    return (thought_t){swing_at, is_there ? PURSUIT_STANDS : PURSUIT_WALKS};
}
