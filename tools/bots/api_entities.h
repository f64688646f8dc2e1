/* Entities as scripts see them: read-only views of the mirror's bodies, which stay current. */
#ifndef TOOLS_BOTS_API_ENTITIES_H
#define TOOLS_BOTS_API_ENTITIES_H

#include "tools/bots/swarm.h"

/* Adds the functions that find entities to the table on top of the stack. */
void api_entities_register(swarm_t *swarm);

/* An id is given as an integer or as an entity. */
bool entities_to_id(lua_State *lua, int index, uint64_t *id);
uint64_t entities_check_id(lua_State *lua, int index);

#endif
