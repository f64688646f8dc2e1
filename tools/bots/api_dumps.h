/* An entity's whole dump as a Lua table. Ids and times that are 0 for "none" are left out. */
#ifndef TOOLS_BOTS_API_DUMPS_H
#define TOOLS_BOTS_API_DUMPS_H

#include "tools/bots/swarm.h"

/* A refresh says which ids it wants, offers every entity that it is sent, pushes each waiter's table (or nil), and
 * forgets them. */
void dumps_want(lua_State *lua, uint64_t id);
void dumps_offer(const swarm_t *swarm, const agro_entity_t *entity);
void dumps_push(lua_State *lua, uint64_t id);
void dumps_forget(lua_State *lua);

#endif
