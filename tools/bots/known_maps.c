#include "tools/bots/known_maps.h"

#include <lauxlib.h>

#define MAPS_KEY "agro.maps" /* in the registry: names by instance */

void known_maps_note(lua_State *lua, uint64_t instance, const char *name)
{
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, MAPS_KEY);
    lua_pushstring(lua, name);
    lua_rawseti(lua, -2, (lua_Integer)instance);
    lua_pop(lua, 1);
}

const char *known_maps_name(lua_State *lua, uint64_t instance)
{
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, MAPS_KEY);
    lua_rawgeti(lua, -1, (lua_Integer)instance);
    const char *name = lua_tostring(lua, -1);
    lua_pop(lua, 2);
    return name;
}
