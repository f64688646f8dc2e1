/* Whom an NPC fights. */
#ifndef ZONEWORKER_RULES_TARGET_H
#define ZONEWORKER_RULES_TARGET_H

#include "zoneworker/rules/zone.h"

/* For an NPC whose list is not empty. Returns the rank of the target that it then has. */
rank_t target_choose(zone_t *zone, const entity_t *npc, bool reviewing);

/* With targeting=nearest: the NPC has been damaged by the entry at `index`. */
void target_switch_if_nearer(zone_t *zone, const entity_t *npc, uint32_t index);

/* The least threat with which this entry would pass the target at the next review, after that has dropped and decayed
 * what it will; 0 if none would. Distances, ranks and fades are taken as they stand, and the target as staying. */
threat_t target_threat_needed(const zone_t *zone, const entity_t *npc, uint32_t index);

#endif
