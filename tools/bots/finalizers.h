/* Keeps a script's __gc methods within the sandbox's limits. Lua would run them with hooks off, and in the midst of
 * any C code that allocates. */
#ifndef TOOLS_BOTS_FINALIZERS_H
#define TOOLS_BOTS_FINALIZERS_H

#include <lua.h>

/* Replaces `setmetatable` in a new sandbox. */
void finalizers_confine(lua_State *lua);

#endif
