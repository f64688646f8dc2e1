/* What the parts of the Lua table `agro` share. docs/bots.md describes the table. Lua has the game's own units
 * (seconds, units of distance, points of threat), and ids as integers in two's complement. */
#ifndef TOOLS_BOTS_API_H
#define TOOLS_BOTS_API_H

#include "tools/bots/swarm.h"

/* Adds functions to the table on top of the stack. Inside them, swarm_of gives the swarm. */
void api_add(swarm_t *swarm, const luaL_Reg *functions);

static inline swarm_t *swarm_of(lua_State *lua)
{
    return lua_touserdata(lua, lua_upvalueindex(1));
}

int64_t api_tick_us(const swarm_t *swarm);

/* The time at which a wait of the argument's seconds ends: at least a tick away. */
int64_t api_check_deadline(lua_State *lua, int index);

/* The argument in hundredths, brought within the bounds. */
int64_t api_check_length(lua_State *lua, int index, double least, double most);

/* A tick's time in seconds since the bots' start. */
double api_time_of(const swarm_t *swarm, uint64_t tick);

/* The next of this run's ids, or 0 if it has used them all. */
uint64_t api_new_id(swarm_t *swarm);

/* Each sets a field of the table on top of the stack. */
void set_text(lua_State *lua, const char *key, const char *value);
void set_number(lua_State *lua, const char *key, double value);
void set_integer(lua_State *lua, const char *key, uint64_t value);
void set_flag(lua_State *lua, const char *key, bool value);

#endif
