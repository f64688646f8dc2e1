/* Calls for help, and packs that come together. */
#ifndef ZONEWORKER_RULES_HELP_H
#define ZONEWORKER_RULES_HELP_H

#include "zoneworker/rules/zone.h"

/* Calls its neighbours and its pack, or only the neighbours. */
void help_call(zone_t *zone, const entity_t *npc, slot_t enemy);
void help_call_neighbours(zone_t *zone, const entity_t *npc, slot_t enemy);

#endif
