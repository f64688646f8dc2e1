/* pulse_radius: an NPC that draws all its enemies nearby into the fight. */
#ifndef ZONEWORKER_RULES_PULSE_H
#define ZONEWORKER_RULES_PULSE_H

#include "zoneworker/rules/zone.h"

/* At a review. */
void pulse_send(zone_t *zone, const entity_t *npc);

#endif
