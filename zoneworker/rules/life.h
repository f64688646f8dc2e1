/* Coming into the world, dying, returning and leaving. */
#ifndef ZONEWORKER_RULES_LIFE_H
#define ZONEWORKER_RULES_LIFE_H

#include "zoneworker/rules/zone.h"

void life_die(zone_t *zone, const entity_t *entity, uint64_t killer);
void life_respawn(zone_t *zone, const entity_t *npc);

#endif
