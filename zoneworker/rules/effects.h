/* Timed effects: the TIMERs of RARE_STATE (common/model/entity_fields.h), and what else of it ends with them or with
 * the fight. */
#ifndef ZONEWORKER_RULES_EFFECTS_H
#define ZONEWORKER_RULES_EFFECTS_H

#include "zoneworker/rules/zone.h"

/* Starts the effect, or changes its end, and sets its flag. An `until` of 0 ends it, with all that lasts WHILE it does,
 * so set such values first. */
void effects_set(zone_t *zone, const entity_t *entity, effect_t effect, tick_t until);

void effects_expire(zone_t *zone, const entity_t *entity);
tick_t effects_next_expiry(const zone_t *zone, const entity_t *entity);
/* When the last of the effects that set one of these flags is over; 0 if none is running. */
tick_t effects_last_end(const zone_t *zone, const entity_t *entity, unsigned flags);

/* Nothing from a fight outlives a death or a reset. */
void effects_end_with_fight(zone_t *zone, const entity_t *entity);

#endif
