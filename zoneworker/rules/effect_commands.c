/* The commands that start or end a timed effect. */
#include "zoneworker/rules/casts.h"
#include "zoneworker/rules/effects.h"
#include "zoneworker/rules/grace.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/refusals.h"
#include "zoneworker/rules/rules.h"

reason_t command_sanctuary(zone_t *zone, const entity_t *entity, const command_t *command)
{
    effects_set(zone, entity, TIMER_sanctuary_until, command_until(zone, command));
    if (entity->flags & IS_IN_SANCTUARY)
        listing_leave_all(zone, entity, REASON_SANCTUARY);
    return REASON_NONE;
}

reason_t command_immune(zone_t *zone, const entity_t *entity, const command_t *command)
{
    effects_set(zone, entity, TIMER_immune_until, command_until(zone, command));
    return REASON_NONE;
}

reason_t command_control(zone_t *zone, const entity_t *entity, const command_t *command)
{
    static const effect_t effects[CONTROL_COUNT] = {TIMER_stun_until, TIMER_root_until, TIMER_incapacitate_until};
    static const unsigned flags[CONTROL_COUNT] = {IS_STUNNED, IS_ROOTED, IS_INCAPACITATED};
    if (refusal_for_target(entity))
        return refusal_for_target(entity);
    tick_t at_least =
        command_option(command, OPTION_STACK, false) ? effects_last_end(zone, entity, flags[command->amount]) : 0;
    tick_t until = command_until(zone, command);
    bool was_controlled = entity->flags & IS_CONTROLLED;
    effects_set(zone, entity, effects[command->amount], MAX(until, at_least));
    if (entity->flags & (IS_STUNNED | IS_INCAPACITATED))
        casts_interrupt(zone, entity, REASON_CONTROLLED);
    if (until || was_controlled)
        grace_renew_by_fighting(zone, entity);
    return REASON_NONE;
}

reason_t command_fade(zone_t *zone, const entity_t *entity, const command_t *command)
{
    SET_RARE(zone, entity, fade, command->amount);
    effects_set(zone, entity, TIMER_fade_until, command_until(zone, command));
    return REASON_NONE;
}

void message_faded(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    (void)message;
    entity_set_flags(zone, receiver, HAS_CHANGED_LIST, receiver->hate_count > 0);
}

reason_t command_slow(zone_t *zone, const entity_t *entity, const command_t *command)
{
    SET_RARE(zone, entity, slow_factor, (uint32_t)command->amount);
    effects_set(zone, entity, TIMER_slow_until, command_until(zone, command));
    return REASON_NONE;
}
