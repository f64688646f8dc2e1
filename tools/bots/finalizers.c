/* Lua never learns that a table has a __gc. The table gets a guard instead: a userdata that holds it, and that only the
 * table keeps alive. The guard's finalizer calls the table's on a thread where hooks are on. */
#include "tools/bots/finalizers.h"

#include "common/base/complain.h"
#include "tools/bots/sandbox.h"

#define GUARD_TYPE "agro.guard"
#define GUARDS lua_upvalueindex(1) /* each table's guard, with weak keys */
#define THREAD lua_upvalueindex(2) /* one is enough: nothing is collected while a finalizer runs */

/* As in plain Lua, an error in a finalizer stops nothing else. */
static void warn_once(sandbox_t *sandbox, lua_State *thread)
{
    if (sandbox->finalizer_failed || sandbox->runaway[0])
        return;
    sandbox->finalizer_failed = true;
    complain(0, "%s: ignoring errors in __gc; the first: %s", sandbox->script,
             lua_type(thread, -1) == LUA_TSTRING ? lua_tostring(thread, -1) : "an error that is not a string");
}

static int finalize(lua_State *lua)
{
    sandbox_t *sandbox = sandbox_of(lua);
    if (sandbox->runaway[0] || (!sandbox->running && !sandbox->closing)) {
        luaL_setmetatable(lua, GUARD_TYPE); /* which has the next collection try again */
        return 0;
    }
    lua_getiuservalue(lua, 1, 1);
    lua_pushvalue(lua, 2);
    lua_pushnil(lua);
    lua_rawset(lua, GUARDS);
    if (luaL_getmetafield(lua, 2, "__gc") == LUA_TNIL)
        return 0;
    lua_State *thread = lua_tothread(lua, THREAD);
    lua_insert(lua, 2);
    lua_xmove(lua, thread, 2);
    if (sandbox_call(thread, 1) != LUA_OK)
        warn_once(sandbox, thread);
    lua_settop(thread, 0);
    return 0;
}

/* For the table that is the first argument. */
static void add_guard(lua_State *lua)
{
    lua_pushvalue(lua, 1);
    if (lua_rawget(lua, GUARDS) == LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_newuserdatauv(lua, 0, 1);
        lua_pushvalue(lua, 1);
        lua_setiuservalue(lua, -2, 1);
        luaL_setmetatable(lua, GUARD_TYPE);
        lua_rawset(lua, GUARDS);
    }
    lua_pop(lua, 1);
}

static int set_metatable(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    if (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL)
        return luaL_error(lua, "cannot change a protected metatable");
    lua_settop(lua, 2);
    lua_pushliteral(lua, "__gc");
    lua_pushvalue(lua, 3);
    bool has_finalizer = lua_istable(lua, 2) && lua_rawget(lua, 2) != LUA_TNIL;
    if (has_finalizer) { /* Lua looks for it only as the metatable is set */
        add_guard(lua);
        lua_pushvalue(lua, 3);
        lua_pushnil(lua);
        lua_rawset(lua, 2);
    }
    lua_pushvalue(lua, 2);
    lua_setmetatable(lua, 1);
    if (has_finalizer)
        lua_rawset(lua, 2);
    lua_settop(lua, 1);
    return 1;
}

void finalizers_confine(lua_State *lua)
{
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);

    luaL_newmetatable(lua, GUARD_TYPE);
    lua_pushvalue(lua, -2);
    lua_newthread(lua);
    lua_pushcclosure(lua, finalize, 2);
    lua_setfield(lua, -2, "__gc");
    lua_pop(lua, 1);

    lua_pushcclosure(lua, set_metatable, 1);
    lua_setglobal(lua, "setmetatable");
}
