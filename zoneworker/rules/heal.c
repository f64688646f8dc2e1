/* Heals and assists: helping someone earns threat from everyone who hates them. */
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/refusals.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/threat.h"

/* Returns the health restored. */
static int64_t restore_health(zone_t *zone, const entity_t *target, const command_t *heal)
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

/* `how` is REASON_HEAL or REASON_ASSIST. */
static reason_t give_help(zone_t *zone, const entity_t *entity, const command_t *command, reason_t how)
{
    if (refusal_for_target(entity))
        return refusal_for_target(entity);
    const view_t *source = &zone->views[command->other];
    bool earns_threat = command->other && source->state != STATE_DEAD;
    if (earns_threat && command->other != entity->slot && refusal_for_source(source))
        return refusal_for_source(source);
    int64_t worth = how == REASON_HEAL ? restore_health(zone, entity, command) : command->amount;
    if (earns_threat)
        send_to_haters(zone, entity,
                       (message_t){.kind = MESSAGE_HELPED,
                                   .reason = (uint16_t)how,
                                   .subject = command->other,
                                   .mult = (uint32_t)command_option(command, OPTION_THREAT_MULT, MULT_ONE),
                                   .count = entity->hater_count,
                                   .amount = worth,
                                   .whole = command->amount});
    return REASON_NONE;
}

reason_t command_heal(zone_t *zone, const entity_t *entity, const command_t *command)
{
    return give_help(zone, entity, command, REASON_HEAL);
}

reason_t command_assist(zone_t *zone, const entity_t *entity, const command_t *command)
{
    return give_help(zone, entity, command, REASON_ASSIST);
}

void message_helped(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    const template_t *template = entity_template(zone, receiver);
    threat_t gain = threat_earned(template->overheal_counts ? message->whole : message->amount, template->heal_threat,
                                  message->mult, zone->views[message->subject].threat_mult,
                                  template->heal_split ? message->count : 1);
    listing_add(zone, receiver, message->subject, message->reason, gain);
}
