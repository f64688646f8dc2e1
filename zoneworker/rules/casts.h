/* A cast that is under way. abilities.h starts it and lands it. */
#ifndef ZONEWORKER_RULES_CASTS_H
#define ZONEWORKER_RULES_CASTS_H

#include "zoneworker/rules/zone.h"

void casts_begin(zone_t *zone, const entity_t *npc, uint32_t ability, uint64_t pick, tick_t until);
void casts_end(zone_t *zone, const entity_t *npc);

/* It does nothing to one that is not casting. */
void casts_interrupt(zone_t *zone, const entity_t *entity, reason_t reason);

#endif
