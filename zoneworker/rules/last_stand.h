/* last_stand: an NPC that was kept from swinging does not die before it has made up for half of that.
 * Patience alone would sell a whole patience_limit of blows for one swing, and give the last such stretch away. */
#ifndef ZONEWORKER_RULES_LAST_STAND_H
#define ZONEWORKER_RULES_LAST_STAND_H

#include "zoneworker/rules/zone.h"

/* Another entity has taken health from a fighting NPC. */
void last_stand_note_blow(zone_t *zone, const entity_t *npc);

/* An attack is weighed against a swing by its damage. */
void last_stand_note_attack(zone_t *zone, const entity_t *npc, int64_t damage);

/* How often it must swing before a blow such as one in this tick could kill it. */
uint64_t last_stand_swings_owed(const zone_t *zone, const entity_t *npc);

#endif
