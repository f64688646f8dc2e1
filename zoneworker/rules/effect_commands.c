/* The commands that start or end a timed effect. */
#include "zoneworker/rules/effects.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/references.h"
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
    if (refusal_for_target(entity))
        return refusal_for_target(entity);
    effects_set(zone, entity, effects[command->amount], command_until(zone, command));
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

reason_t command_redirect(zone_t *zone, const entity_t *entity, const command_t *command)
{
    if (command->other == entity->slot)
        return REASON_BAD_VALUE;
    tick_t until = command->other ? command_until(zone, command) : 0;
    if (until) {
        references_set_recipient(zone, entity, command->other, command->other_id);
        SET_RARE(zone, entity, redirect_percent, (uint32_t)command->amount);
    }
    effects_set(zone, entity, TIMER_redirect_until, until);
    return REASON_NONE;
}
