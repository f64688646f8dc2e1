#include "zoneworker/rules/help.h"

#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/rules.h"

/* One who was called makes no call, so that a cry travels one hop and does not pull the whole map. */
void help_call_neighbours(zone_t *zone, const entity_t *npc, slot_t enemy)
{
    uint32_t radius = entity_template(zone, npc)->help_radius;
    if (radius && !(npc->flags & WAS_CALLED))
        send_everywhere(zone, npc, (message_t){.kind = MESSAGE_HELP, .subject = enemy, .amount = radius});
}

void help_call(zone_t *zone, const entity_t *npc, slot_t enemy)
{
    uint64_t pack = RARE(zone, npc, pack);
    help_call_neighbours(zone, npc, enemy);
    if (pack)
        send_everywhere(zone, npc, (message_t){.kind = MESSAGE_PACK, .subject = enemy, .amount = (int64_t)pack});
}

static void answer(zone_t *zone, const entity_t *npc, const message_t *call, reason_t reason)
{
    if (npc->slot == call->from || !can_get_to(zone, npc, call->subject))
        return;
    if (reason == REASON_PACK || !entity_template(zone, npc)->confirm_help)
        listing_add(zone, npc, call->subject, reason, 0);
    else if (can_list(zone, npc, call->subject))
        send_event(zone, (event_t){EVENT_NOTICED, .id = npc->id, .other = zone->views[call->subject].id});
}

/* Otherwise nobody could answer, and each such call would go through all who hear it. */
static bool can_be_answered(const view_t *caller, const view_t *enemy)
{
    return enemy->instance == caller->instance && is_available(enemy->flags, enemy->state);
}

void message_help(zone_t *zone, const message_t *message)
{
    const view_t *caller = &zone->views[message->from];
    const view_t *enemy = &zone->views[message->subject];
    if (!can_be_answered(caller, enemy))
        return;
    const entities_t *idle = nearby_helpers(zone, caller, (uint32_t)message->amount, enemy);
    for (size_t i = 0; i < idle->count; i++) {
        if (can_sense(zone, idle->at[i], caller, (uint32_t)message->amount))
            answer(zone, idle->at[i], message, REASON_HELP);
    }
}

void message_pack(zone_t *zone, const message_t *message)
{
    const view_t *caller = &zone->views[message->from];
    const view_t *enemy = &zone->views[message->subject];
    if (!can_be_answered(caller, enemy))
        return;
    const entities_t *idle = nearby_idle_of_pack(zone, caller, (uint64_t)message->amount, enemy);
    for (size_t i = 0; i < idle->count; i++)
        answer(zone, idle->at[i], message, REASON_PACK);
}
