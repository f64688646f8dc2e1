#include "zoneworker/rules/chase.h"

#include "zoneworker/rules/reach.h"

static tick_t swing(zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    if (!template->swing_damage)
        return TICK_NEVER;
    if (npc->swing_at <= zone->now) {
        entity_edit(zone, npc)->swing_at = tick_after(zone->now, MAX(template->swing_every, 1));
        /* Even if the swing is refused, or it would forget an immune target and notice it again in a loop. */
        hates_edit(zone, npc, hates_find(zone, npc, npc->target))->kept = zone->now;
        send_to(zone, npc, npc->target, (message_t){.kind = MESSAGE_SWING, .amount = template->swing_damage});
    }
    return npc->swing_at;
}

tick_t chase_target(zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    const view_t *target = &zone->views[npc->target];
    if (npc->flags & (IS_STUNNED | IS_INCAPACITATED))
        return TICK_NEVER;
    if (is_in_reach(zone, npc, target))
        return swing(zone, npc);
    if (npc->flags & IS_ROOTED || template->movement == MOVEMENT_HOST)
        return TICK_NEVER;
    walk_toward(zone, npc, target->position, template->reach);
    return is_in_reach(zone, npc, target) ? swing(zone, npc) : zone->now + 1;
}
