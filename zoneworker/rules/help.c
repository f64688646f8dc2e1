#include "zoneworker/rules/help.h"

#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/rules.h"

/* One who was called makes no call, so that a cry travels one hop and does not pull the whole map. */
void help_call(zone_t *zone, const entity_t *npc)
{
    uint32_t radius = entity_template(zone, npc)->help_radius;
    uint64_t pack = RARE(zone, npc, pack);
    if (radius && !(npc->flags & WAS_CALLED))
        send_everywhere(zone, npc, (message_t){.kind = MESSAGE_HELP, .subject = npc->target, .amount = radius});
    if (pack)
        send_everywhere(zone, npc, (message_t){.kind = MESSAGE_PACK, .subject = npc->target, .amount = (int64_t)pack});
}

static void answer(zone_t *zone, const entity_t *npc, const message_t *call, reason_t reason)
{
    if (entity_is_idle_npc(npc) && npc->slot != call->from && can_get_to(zone, npc, call->subject))
        listing_add(zone, npc, call->subject, reason, 0);
}

void message_help(zone_t *zone, const message_t *message)
{
    const view_t *caller = &zone->views[message->from];
    const entities_t *idle = nearby_idle(zone, caller, (uint32_t)message->amount);
    for (size_t i = 0; i < idle->count; i++) {
        if (idle->at[i]->faction == caller->faction && can_sense(zone, idle->at[i], caller, (uint32_t)message->amount))
            answer(zone, idle->at[i], message, REASON_HELP);
    }
}

void message_pack(zone_t *zone, const message_t *message)
{
    const entities_t *pack = nearby_pack(zone, zone->views[message->from].instance, (uint64_t)message->amount);
    for (size_t i = 0; i < pack->count; i++)
        answer(zone, pack->at[i], message, REASON_PACK);
}
