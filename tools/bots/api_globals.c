#include "tools/bots/api_globals.h"

#include "tools/bots/api.h"
#include "tools/bots/api_commands.h"
#include "tools/bots/api_dumps.h"
#include "tools/bots/api_entities.h"
#include "tools/bots/api_events.h"
#include "tools/bots/api_ground.h"

#include <lualib.h>
#include <math.h>
#include <string.h>

#define TABLE_KEY "agro.table" /* in the registry */

enum { TALLIES_MAX = 10000, TALLY_NAME_BYTES_MAX = 200 };

static int now(lua_State *lua)
{
    lua_pushnumber(lua, (double)swarm_of(lua)->now_us / (double)SECOND_US);
    return 1;
}

static int wait_seconds(lua_State *lua)
{
    int64_t due_us = api_check_deadline(lua, 1);
    return tasks_park(tasks_waiter(&swarm_of(lua)->tasks, lua), due_us);
}

static int await_refresh(lua_State *lua, uint64_t id)
{
    swarm_t *swarm = swarm_of(lua);
    task_t *task = tasks_waiter(&swarm->tasks, lua);
    pending_await(&swarm->pending, task, id);
    return tasks_park(task, NEVER_US);
}

static int sync_commands(lua_State *lua)
{
    return await_refresh(lua, 0);
}

static int dump(lua_State *lua)
{
    return await_refresh(lua, entities_check_id(lua, 1));
}

static int start(lua_State *lua)
{
    swarm_t *swarm = swarm_of(lua);
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    if (!tasks_start(&swarm->tasks, lua, lua_gettop(lua) - 1, swarm->now_us + api_tick_us(swarm)))
        return luaL_error(lua, "there are already %d tasks", TASKS_MAX);
    return 0;
}

static int stop(lua_State *lua)
{
    swarm_of(lua)->stopping = true;
    return 0;
}

static int refuse_exit(lua_State *lua)
{
    return luaL_error(lua, "os.exit would leave the bots in the world; use agro.stop, or error");
}

static int new_id(lua_State *lua)
{
    uint64_t id = api_new_id(swarm_of(lua));
    if (!id)
        return luaL_error(lua, "this run has used all its ids");
    lua_pushinteger(lua, (lua_Integer)id);
    return 1;
}

static bool is_tally_name(const char *name, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        if (name[i] < ' ' || name[i] > '~')
            return false;
    return bytes > 0 && bytes <= TALLY_NAME_BYTES_MAX;
}

static int tally(lua_State *lua)
{
    results_t *results = &swarm_of(lua)->results;
    size_t bytes = 0;
    const char *name = luaL_checklstring(lua, 1, &bytes);
    double amount = luaL_optnumber(lua, 2, 1);
    luaL_argcheck(lua, is_tally_name(name, bytes), 1, "a name is 1 to 200 printable ASCII characters");
    luaL_argcheck(lua, isfinite(amount), 2, "the amount must be finite");
    results_add_tally(results, name, amount);
    if (results->tallies.count > TALLIES_MAX)
        return luaL_error(lua, "there are over %d tallies", TALLIES_MAX);
    return 0;
}

static void add_facts(const swarm_t *swarm, lua_State *lua)
{
    const swarm_config_t *config = swarm->config;
    const agro_world_t *world = agro_world(swarm->client);
    if (config->count)
        set_integer(lua, "count", config->count);
    set_integer(lua, "seed", config->seed);
    set_number(lua, "tick", (double)world->tick_us / (double)SECOND_US);
    set_flag(lua, "stepped", world->stepped);
    lua_newtable(lua);
    for (size_t i = 0; i < world->template_count; i++)
        set_flag(lua, world->templates[i], true);
    lua_setfield(lua, -2, "templates");
    lua_newtable(lua);
    for (size_t i = 0; i < config->option_count; i++) {
        const char *option = config->options[i];
        size_t key_bytes = strcspn(option, "=");
        lua_pushlstring(lua, option, key_bytes);
        lua_pushstring(lua, option + key_bytes + 1);
        lua_settable(lua, -3);
    }
    lua_setfield(lua, -2, "options");
}

static void adjust_libraries(const swarm_t *swarm, lua_State *lua)
{
    lua_getglobal(lua, LUA_MATHLIBNAME);
    lua_getfield(lua, -1, "randomseed");
    lua_pushinteger(lua, (lua_Integer)swarm->config->seed);
    lua_call(lua, 1, 0);
    lua_getglobal(lua, LUA_OSLIBNAME);
    lua_pushcfunction(lua, refuse_exit);
    lua_setfield(lua, -2, "exit");
    lua_pop(lua, 2);
}

void api_globals_register(swarm_t *swarm)
{
    static const luaL_Reg functions[] = {
        {"now", now},   {"wait", wait_seconds}, {"sync", sync_commands}, {"dump", dump}, {"start", start},
        {"stop", stop}, {"new_id", new_id},     {"tally", tally},        {NULL, NULL},
    };
    lua_State *lua = swarm->tasks.lua;
    adjust_libraries(swarm, lua);
    dumps_forget(lua);
    lua_newtable(lua);
    api_add(swarm, functions);
    api_commands_register(swarm);
    api_entities_register(swarm);
    api_events_register(swarm);
    api_ground_register(swarm);
    add_facts(swarm, lua);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, TABLE_KEY);
    lua_setglobal(lua, "agro");
}

/* Pops the value. Raw, since a metamethod would run outside any task. */
static void set_count_if_table(lua_State *lua, uint32_t count)
{
    if (lua_istable(lua, -1)) {
        lua_pushliteral(lua, "count");
        lua_pushinteger(lua, count);
        lua_rawset(lua, -3);
    }
    lua_pop(lua, 1);
}

void api_globals_set_count(lua_State *lua, uint32_t count)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, TABLE_KEY);
    set_count_if_table(lua, count);
    lua_pushglobaltable(lua);
    lua_pushliteral(lua, "agro");
    lua_rawget(lua, -2);
    set_count_if_table(lua, count);
    lua_pop(lua, 1);
}
