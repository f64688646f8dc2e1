/* Calls for help, and packs that come together. */
#ifndef ZONEWORKER_RULES_HELP_H
#define ZONEWORKER_RULES_HELP_H

#include "zoneworker/tables/world.h"

/* The NPC has taken its first target. */
void help_call(world_t *world, const entity_t *npc);
void help_answer(world_t *world, const message_t *call);

#endif
