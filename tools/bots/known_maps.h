/* Which instance has which map, as the cluster last told the bots. It is kept in Lua's registry. */
#ifndef TOOLS_BOTS_KNOWN_MAPS_H
#define TOOLS_BOTS_KNOWN_MAPS_H

#include <lua.h>
#include <stdint.h>

/* "" stands for open space. */
void known_maps_note(lua_State *lua, uint64_t instance, const char *name);

/* NULL if nothing was noted. The name lasts until the instance's next note. */
const char *known_maps_name(lua_State *lua, uint64_t instance);

#endif
