#include "zoneworker/rules/pulse.h"

#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/rules.h"

void pulse_send(zone_t *zone, const entity_t *npc)
{
    if (entity_template(zone, npc)->pulse_radius)
        send_everywhere(zone, npc, (message_t){.kind = MESSAGE_PULSE, .count = npc->template});
}

void message_pulse(zone_t *zone, const message_t *message)
{
    const template_t *template = &zone->settings->templates[message->count];
    for (unsigned faction = 0; faction < zone->settings->faction_count; faction++) {
        if (!template_is_hostile(template, faction))
            continue;
        const entities_t *near = nearby_living(zone, &zone->views[message->from], faction, template->pulse_radius);
        for (size_t i = 0; i < near->count; i++) {
            if (!(zone->views[near->at[i]->slot].flags & IS_HIDDEN))
                send_to(zone, near->at[i], message->from, (message_t){.kind = MESSAGE_PULSED});
        }
    }
}

void message_pulsed(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    if (receiver->state == STATE_COMBAT && hates_find(zone, receiver, message->from) == receiver->hate_count &&
        can_list(zone, receiver, message->from) && can_get_to(zone, receiver, message->from))
        listing_add(zone, receiver, message->from, REASON_PULSE, 0);
}
