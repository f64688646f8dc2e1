/* Running away, on an order or when badly hurt. */
#ifndef ZONEWORKER_RULES_FLEE_H
#define ZONEWORKER_RULES_FLEE_H

#include "zoneworker/rules/threat.h"
#include "zoneworker/rules/zone.h"

/* Once a fight, below flee_below. */
static inline bool flee_is_due(const zone_t *zone, const entity_t *npc)
{
    uint32_t below = entity_template(zone, npc)->flee_below;
    return below && (wide_t)(uint64_t)npc->hp * PERCENT_ALL < (wide_t)(uint64_t)npc->max_hp * below &&
           !RARE(zone, npc, has_fled);
}

void flee_in_fear(zone_t *zone, const entity_t *npc);

/* One tick of it, for an NPC with IS_FLEEING and a target. */
void flee_run(zone_t *zone, const entity_t *npc);

#endif
