/* On whom an NPC uses an ability. */
#ifndef ZONEWORKER_RULES_PICKS_H
#define ZONEWORKER_RULES_PICKS_H

#include "zoneworker/rules/reach.h"

static inline uint32_t range_of(const zone_t *zone, const entity_t *npc, const ability_t *ability)
{
    return ability->range ? ability->range : entity_template(zone, npc)->drop_distance;
}

/* For any pick but weakest_ally; 0 if there is nobody. */
slot_t picks_choose(zone_t *zone, const entity_t *npc, const ability_t *ability);

/* Only an ally knows its health, so every zone is asked. The answers are in two rounds later, and picks_take_ally then
 * gives the weakest, or 0. */
enum { ALLY_ROUNDS = 2 };
void picks_seek_ally(zone_t *zone, const entity_t *npc, const ability_t *ability);
slot_t picks_take_ally(zone_t *zone, const entity_t *npc);

#endif
