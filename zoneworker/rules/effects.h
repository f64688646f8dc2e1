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
/* The tick in which it stops being held, which renews every entry; 0 if it is not held. */
tick_t effects_released_at(const zone_t *zone, const entity_t *entity);

/* Nothing from a fight outlives a death or a reset. */
void effects_end_with_fight(zone_t *zone, const entity_t *entity);

#endif
