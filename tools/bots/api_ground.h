/* Paths and sight for scripts, worked out on the bots' own copy of the maps. */
#ifndef TOOLS_BOTS_API_GROUND_H
#define TOOLS_BOTS_API_GROUND_H

#include "tools/bots/swarm.h"

/* Adds `path` and `can_see` to the table on top of the stack. */
void api_ground_register(swarm_t *swarm);

#endif
