/* Heals and assists: helping someone earns threat from everyone who hates them. */
#include "zoneworker/rules/acts.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/threat.h"
#include "zoneworker/tables/send.h"

/* Returns the health restored. */
static int64_t restore_health(world_t *world, const entity_t *target, const command_t *heal)
{
    int64_t restored = heal->amount;
    if (entity_template(world, target)->health == HEALTH_BUILTIN) {
        restored = MIN(restored, target->max_hp - target->hp);
        if (restored)
            entity_set_hp(world, target, target->hp + restored);
    }
    world_emit(world, (event_t){EVENT_HEALED, .id = target->id, .other = world->views[heal->other].id,
                                .amount = restored, .value = target->hp});
    return restored;
}

reason_t act_heal(world_t *world, const entity_t *entity, const command_t *command)
{
    if (refusal_for_target(entity))
        return refusal_for_target(entity);
    const view_t *source = &world->views[command->other];
    bool earns_threat = command->other && source->state != STATE_DEAD;
    if (earns_threat && command->other != entity->slot && refusal_for_source(source))
        return refusal_for_source(source);
    bool heals = command->op == OP_HEAL;
    int64_t worth = heals ? restore_health(world, entity, command) : command->amount;
    if (earns_threat)
        send_to_haters(world, entity,
                       (message_t){.kind = MESSAGE_HELPED,
                                   .reason = heals ? REASON_HEAL : REASON_ASSIST,
                                   .subject = command->other,
                                   .mult = (uint32_t)command_option(world, command, OPTION_THREAT_MULT, MULT_ONE),
                                   .count = entity->hater_count,
                                   .amount = worth,
                                   .whole = command->amount});
    return REASON_NONE;
}

void act_weigh_help(world_t *world, const entity_t *hater, const message_t *help)
{
    const template_t *template = entity_template(world, hater);
    threat_t gain =
        threat_earned(template->overheal_counts ? help->whole : help->amount, template->heal_threat, help->mult,
                      world->views[help->subject].threat_mult, template->heal_split ? help->count : 1);
    listing_add(world, hater, help->subject, help->reason, gain);
}
