/* Builds the Lua table `agro`: a run's facts, the functions for time, tasks and tallies, and the other api_ parts. */
#ifndef TOOLS_BOTS_API_GLOBALS_H
#define TOOLS_BOTS_API_GLOBALS_H

#include "tools/bots/swarm.h"

/* Sets the global `agro`, once the swarm is connected. */
void api_globals_register(swarm_t *swarm);

/* Sets `agro.count` after the top level has run, whatever that did to the table or the global. */
void api_globals_set_count(lua_State *lua, uint32_t count);

#endif
