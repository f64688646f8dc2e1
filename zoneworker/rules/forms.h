/* Changing what an entity is, for life or for one fight. */
#ifndef ZONEWORKER_RULES_FORMS_H
#define ZONEWORKER_RULES_FORMS_H

#include "zoneworker/rules/zone.h"

/* Takes a template, with its max_hp, level, faction, speed and threat_mult. Health is left as it is. */
void forms_take_template(zone_t *zone, const entity_t *entity, uint16_t number);

/* Takes a template as with `lasts=fight`. */
void forms_become(zone_t *zone, const entity_t *npc, uint16_t number);

/* Undoes all that was to last for the fight. */
void forms_put_back(zone_t *zone, const entity_t *entity);

#endif
