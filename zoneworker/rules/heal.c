/* Heals and assists: helping someone earns threat from everyone who hates them. */
#include "common/base/inline.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/refusals.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/threat.h"

/* Returns the health restored. */
STATIC_ALWAYS_INLINE int64_t restore_health(zone_t *zone, const entity_t *target, const command_t *heal)
{
    int64_t restored = heal->amount;
    if (entity_template(zone, target)->health == HEALTH_BUILTIN) {
        restored = MIN(restored, target->max_hp - target->hp);
        if (restored)
            entity_set_hp(zone, target, target->hp + restored);
    }
    send_event(zone, (event_t){EVENT_HEALED, .id = target->id, .other = zone->views[heal->other].id, .amount = restored,
                               .value = target->hp});
    return restored;
}

/* `how` is REASON_HEAL or REASON_ASSIST. `helped` gets the message for those who hate the entity, if they need one. */
STATIC_ALWAYS_INLINE reason_t give_help(zone_t *zone, const entity_t *entity, const command_t *command, reason_t how,
                                        message_t *helped)
{
    if (refusal_for_target(entity))
        return refusal_for_target(entity);
    const view_t *source = &zone->views[command->other];
    bool earns_threat = command->other && source->state != STATE_DEAD;
    if (earns_threat && command->other != entity->slot && refusal_for_source(source))
        return refusal_for_source(source);
    int64_t worth = how == REASON_HEAL ? restore_health(zone, entity, command) : command->amount;
    bool is_periodic = command_option(command, OPTION_KIND, DAMAGE_MELEE) == DAMAGE_PERIODIC;
    *helped = (message_t){.kind = is_periodic ? MESSAGE_HELPED_OVER_TIME : MESSAGE_HELPED,
                          .reason = (uint16_t)how,
                          .subject = earns_threat ? command->other : 0,
                          .mult = (uint32_t)command_option(command, OPTION_THREAT_MULT, MULT_ONE),
                          .count = entity->hater_count,
                          .amount = worth,
                          .whole = command->amount};
    return REASON_NONE;
}

STATIC_ALWAYS_INLINE reason_t obey(zone_t *zone, const entity_t *entity, const command_t *command, reason_t how)
{
    message_t helped;
    reason_t refused = give_help(zone, entity, command, how, &helped);
    if (!refused && helped.subject)
        send_to_haters(zone, entity, helped);
    return refused;
}

reason_t command_heal(zone_t *zone, const entity_t *entity, const command_t *command)
{
    return obey(zone, entity, command, REASON_HEAL);
}

reason_t command_assist(zone_t *zone, const entity_t *entity, const command_t *command)
{
    return obey(zone, entity, command, REASON_ASSIST);
}

void message_mend(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    message_t helped;
    if (!give_help(zone, receiver, &(command_t){.other = message->from, .amount = message->amount}, REASON_HEAL,
                   &helped) &&
        helped.subject)
        send_to_each_hater(zone, receiver, helped);
}

ALWAYS_INLINE void message_helped(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    const template_t *template = entity_template(zone, receiver);
    if (receiver->flags & IS_INCAPACITATED && !template->incapacitated_heal_threat)
        return;
    threat_t gain = threat_earned(template->overheal_counts ? message->whole : message->amount, template->heal_threat,
                                  message->mult, zone->views[message->subject].threat_mult,
                                  template->heal_split ? message->count : 1);
    listing_add_inline(zone, receiver, message->subject, message->reason, gain);
}

void message_helped_over_time(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    if (entity_template(zone, receiver)->periodic_lists ||
        hates_find(zone, receiver, message->subject) < receiver->hate_count)
        message_helped(zone, receiver, message);
}
