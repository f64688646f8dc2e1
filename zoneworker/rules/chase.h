/* Running at a target and swinging at it. */
#ifndef ZONEWORKER_RULES_CHASE_H
#define ZONEWORKER_RULES_CHASE_H

#include "zoneworker/rules/zone.h"

/* Returns when it will next move or swing, if its target stays put. */
tick_t chase_target(zone_t *zone, const entity_t *npc);

/* Whether nothing but its template and its target's view decides its next steps. */
bool chase_is_plain(const zone_t *zone, const entity_t *npc);

#endif
