#include "tools/bots/api.h"

#include <math.h>

void set_text(lua_State *lua, const char *key, const char *value)
{
    lua_pushstring(lua, value);
    lua_setfield(lua, -2, key);
}

void set_number(lua_State *lua, const char *key, double value)
{
    lua_pushnumber(lua, value);
    lua_setfield(lua, -2, key);
}

void set_integer(lua_State *lua, const char *key, uint64_t value)
{
    lua_pushinteger(lua, (lua_Integer)value);
    lua_setfield(lua, -2, key);
}

void set_flag(lua_State *lua, const char *key, bool value)
{
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, key);
}

int64_t api_tick_us(const swarm_t *swarm)
{
    return (int64_t)agro_world(swarm->client)->tick_us;
}

int64_t api_check_deadline(lua_State *lua, int index)
{
    const swarm_t *swarm = swarm_of(lua);
    double wait_us = luaL_optnumber(lua, index, 0) * (double)SECOND_US;
    luaL_argcheck(lua, !isnan(wait_us), index, "seconds must be a number, not NaN");
    if (wait_us > (double)DURATION_MAX_US)
        return NEVER_US;
    return swarm->now_us + llround(fmax(wait_us, (double)api_tick_us(swarm)));
}

int64_t api_check_length(lua_State *lua, int index, double least, double most)
{
    double length = luaL_checknumber(lua, index) * AGRO_UNIT;
    luaL_argcheck(lua, !isnan(length), index, "a number is needed, not NaN");
    return llround(fmin(fmax(length, least), most));
}

double api_time_of(const swarm_t *swarm, uint64_t tick)
{
    return (double)(int64_t)(tick - swarm->start_tick) * (double)api_tick_us(swarm) / (double)SECOND_US;
}

uint64_t api_new_id(swarm_t *swarm)
{
    return swarm->next_id <= swarm->last_id ? swarm->next_id++ : 0;
}

void api_add(swarm_t *swarm, const luaL_Reg *functions)
{
    lua_pushlightuserdata(swarm->tasks.lua, swarm);
    luaL_setfuncs(swarm->tasks.lua, functions, 1);
}
