#include "tools/bots/sandbox.h"

#include "common/base/complain.h"
#include "common/base/vec.h"

#include <lualib.h>
#include <string.h>

enum { HOOK_INSTRUCTIONS = 1000, CALLERS_SHOWN = 8 };

/* Only a running task can be refused memory, since only it has somewhere for the error to go. */
static void *allocate(void *context, void *block, size_t old_bytes, size_t bytes)
{
    sandbox_t *sandbox = context;
    old_bytes = block ? old_bytes : 0;
    if (sandbox->running && bytes > old_bytes && sandbox->bytes + (bytes - old_bytes) > SCRIPT_BYTES_MAX)
        return NULL;
    sandbox->bytes = sandbox->bytes - old_bytes + bytes;
    if (bytes)
        return must_realloc(block, bytes, 1);
    free(block);
    return NULL;
}

static const char *file_of(const lua_Debug *frame)
{
    return frame->source[0] == '@' ? frame->source + 1 : frame->short_src;
}

/* Counts instructions, not time, so that the limit is the same on every machine. Past it, every instruction raises
 * the error anew, which gets it out through any pcall. */
static void watchdog(lua_State *thread, lua_Debug *frame)
{
    void *context = NULL;
    lua_getallocf(thread, &context);
    sandbox_t *sandbox = context;
    sandbox->instructions += HOOK_INSTRUCTIONS;
    if (sandbox->instructions <= TASK_INSTRUCTIONS_MAX)
        return;
    if (!sandbox->runaway[0] && lua_getinfo(thread, "Sl", frame))
        snprintf(sandbox->runaway, sizeof sandbox->runaway,
                 "%s:%d: ran %d instructions without waiting; a loop must call agro.wait", frame->short_src,
                 frame->currentline, TASK_INSTRUCTIONS_MAX);
    lua_sethook(thread, watchdog, LUA_MASKCOUNT, 1);
    lua_pushstring(thread, sandbox->runaway);
    lua_error(thread);
}

/* Lua runs the message handler of an error from a hook with hooks off, where nothing could stop it. */
static int guarded_handler(lua_State *thread)
{
    const sandbox_t *sandbox = lua_touserdata(thread, lua_upvalueindex(1));
    if (!sandbox->runaway[0]) {
        lua_pushvalue(thread, lua_upvalueindex(2));
        lua_insert(thread, 1);
        lua_call(thread, lua_gettop(thread) - 1, 1);
    }
    return 1;
}

static int all_results(lua_State *thread, int status, lua_KContext context)
{
    (void)status;
    (void)context;
    return lua_gettop(thread);
}

static int guarded_xpcall(lua_State *thread)
{
    luaL_checktype(thread, 2, LUA_TFUNCTION);
    lua_pushvalue(thread, lua_upvalueindex(1));
    lua_pushvalue(thread, 2);
    lua_pushcclosure(thread, guarded_handler, 2);
    lua_replace(thread, 2);
    lua_pushvalue(thread, lua_upvalueindex(2));
    lua_insert(thread, 1);
    lua_callk(thread, lua_gettop(thread) - 1, LUA_MULTRET, 0, all_results);
    return lua_gettop(thread);
}

lua_State *sandbox_open(sandbox_t *sandbox)
{
    *sandbox = (sandbox_t){0};
    lua_State *lua = lua_newstate(allocate, sandbox);
    luaL_openlibs(lua);
    lua_pushlightuserdata(lua, sandbox);
    lua_getglobal(lua, "xpcall");
    lua_pushcclosure(lua, guarded_xpcall, 2);
    lua_setglobal(lua, "xpcall");
    lua_sethook(lua, watchdog, LUA_MASKCOUNT, HOOK_INSTRUCTIONS); /* new threads inherit it */
    return lua;
}

void sandbox_watch(lua_State *thread)
{
    lua_sethook(thread, watchdog, LUA_MASKCOUNT, HOOK_INSTRUCTIONS);
}

static bool names_a_line(const char *message)
{
    for (const char *colon = strchr(message, ':'); colon; colon = strchr(colon + 1, ':')) {
        size_t digits = strspn(colon + 1, "0123456789");
        if (digits && colon[1 + digits] == ':')
            return true;
    }
    return false;
}

/* Finds the innermost frame of Lua code at `*level` or beyond, and steps past it. */
static bool next_frame(lua_State *thread, int *level, lua_Debug *frame)
{
    while (lua_getstack(thread, (*level)++, frame))
        if (lua_getinfo(thread, "Sl", frame) && frame->currentline > 0)
            return true;
    return false;
}

void sandbox_report_error(const sandbox_t *sandbox, lua_State *thread, uint32_t bot)
{
    const char *message = sandbox->runaway[0] ? sandbox->runaway : lua_tostring(thread, -1);
    message = message ? message : "an error that is not a string";
    char who[32] = "";
    if (bot)
        snprintf(who, sizeof who, " (bot %u)", bot);
    int level = 0;
    lua_Debug frame;
    if (next_frame(thread, &level, &frame) && !names_a_line(message))
        complain(1, "%s:%d: %s%s", file_of(&frame), frame.currentline, message, who);
    else
        complain(1, "%s%s", message, who);
    for (int shown = 0; shown < CALLERS_SHOWN && next_frame(thread, &level, &frame); shown++)
        complain(1, "  called from %s:%d", file_of(&frame), frame.currentline);
}
