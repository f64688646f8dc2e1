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

static pace_t pace_of(const zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    return (pace_t){.known = npc->template + 1U,
                    .reach = template->reach,
                    .travel = travel_in_a_tick(zone, template->speed),
                    .reach_squared = squared(template->reach),
                    .leash_squared = template->homing == HOMING_NONE ? FAR_AWAY : squared(template->leash_radius),
                    .never_swings = template->swing_damage ? 0 : TICK_NEVER};
}

/* It leaves to a thought whatever is more than a step: a swing, the leash, and a target that has lost its rank. */
ALWAYS_INLINE bool rules_pursue(const zone_t *zone, const entity_t *npc, pace_t *pace, chase_step_t *step)
{
    const view_t *target = &zone->views[npc->target];
    if (target->flags & SUPPRESSING_FLAGS || target->instance != npc->instance)
        return false;
    if (pace->known != npc->template + 1U)
        *pace = pace_of(zone, npc);
    offset_t left = offset_left(offset_between(npc->position, target->position), pace->travel, pace->reach);
    step->to = point_before(target->position, left);
    step->is_there = offset_squared(left) <= pace->reach_squared;
    /* Never, unless it is there: as a branch, that could not be guessed. */
    step->swing_at = npc->swing_at | pace->never_swings | TICK_NEVER * !step->is_there;
    return step->swing_at > zone->now && distance_squared(step->to, npc->home) <= pace->leash_squared;
}
