/* Cooldowns, which run only out of combat. */
#ifndef ZONEWORKER_RULES_COOLDOWNS_H
#define ZONEWORKER_RULES_COOLDOWNS_H

#include "zoneworker/rules/zone.h"

/* Call it when the combat flag has just changed. */
void cooldowns_turn(zone_t *zone, const entity_t *entity);

void cooldowns_finish(zone_t *zone, const entity_t *entity);
tick_t cooldowns_next_ready(const zone_t *zone, const entity_t *entity);

#endif
