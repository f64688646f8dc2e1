#include "zoneworker/rules/grace.h"

#include "zoneworker/rules/effects.h"

void grace_renew(zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    if (!template->leash_grace || npc->state != STATE_COMBAT)
        return;
    /* A control renews it for as long as it lasts. */
    tick_t free_at = template->leash_grace_from == GRACE_FROM_FIGHTING ? effects_last_end(zone, npc, IS_CONTROLLED) : 0;
    effects_set(zone, npc, TIMER_leash_grace_until, tick_after(MAX(zone->now, free_at), template->leash_grace));
}
