/* Calls for help, and packs that come together. */
#ifndef ZONEWORKER_RULES_HELP_H
#define ZONEWORKER_RULES_HELP_H

#include "zoneworker/rules/zone.h"

/* The NPC has taken its first target. */
void help_call(zone_t *zone, const entity_t *npc);

#endif
