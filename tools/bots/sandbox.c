#include "tools/bots/sandbox.h"

#include "common/base/complain.h"

#include <lualib.h>
#include <unistd.h>

enum { HOOK_INSTRUCTIONS = 1000 };

sandbox_t *sandbox_of(lua_State *thread)
{
    void *context = NULL;
    lua_getallocf(thread, &context);
    return context;
}

/* Only running code is held to the limit, since only it has somewhere for the error to go. Code that is overdue gets
 * nothing, which stops a loop of slow calls sooner than the hook would. */
static void *allocate(void *context, void *block, size_t old_bytes, size_t bytes)
{
    sandbox_t *sandbox = context;
    old_bytes = block ? old_bytes : 0;
    if (sandbox->running && bytes > old_bytes &&
        (sandbox->bytes + (bytes - old_bytes) > SCRIPT_BYTES_MAX || watchdog_complaint(&sandbox->watchdog)))
        return NULL;
    void *moved = NULL;
    if (bytes)
        moved = realloc(block, bytes);
    else
        free(block);
    if (moved || !bytes)
        sandbox->bytes = sandbox->bytes - old_bytes + bytes;
    return moved;
}

/* For an error outside any task, such as the system having no memory for an event. */
static int panic(lua_State *thread)
{
    const char *cause = lua_type(thread, -1) == LUA_TSTRING ? lua_tostring(thread, -1) : "an error between tasks";
    _exit(
        complain(EXIT_FAILURE, "%s: %s; what it spawned may still be in the world", sandbox_of(thread)->script, cause));
}

/* Keeps the first cause, with the innermost line of Lua in `thread`. */
static void note_runaway(sandbox_t *sandbox, lua_State *thread, const char *cause)
{
    lua_Debug frame;
    for (int level = 0; !sandbox->runaway[0] && lua_getstack(thread, level, &frame); level++)
        if (lua_getinfo(thread, "Sl", &frame) && frame.currentline > 0)
            snprintf(sandbox->runaway, sizeof sandbox->runaway, "%s:%d: %s", frame.short_src, frame.currentline, cause);
    if (!sandbox->runaway[0])
        snprintf(sandbox->runaway, sizeof sandbox->runaway, "%s: %s", sandbox->script, cause);
}

/* Counts instructions, so that the limit is the same on every machine. Past it, every instruction stops the thread
 * anew, which gets out through any pcall. It yields where it can: a coroutine that dies of an error from a hook runs
 * its __close methods with hooks off. */
static void count_instructions(lua_State *thread, lua_Debug *frame)
{
    (void)frame;
    sandbox_t *sandbox = sandbox_of(thread);
    sandbox->instructions += HOOK_INSTRUCTIONS;
    const char *complaint = watchdog_complaint(&sandbox->watchdog);
    if (sandbox->instructions > TASK_INSTRUCTIONS_MAX) {
        char cause[96];
        snprintf(cause, sizeof cause, "ran %d instructions without waiting; a loop must call agro.wait",
                 TASK_INSTRUCTIONS_MAX);
        note_runaway(sandbox, thread, cause);
    } else if (complaint) {
        note_runaway(sandbox, thread, complaint);
    }
    if (!sandbox->runaway[0])
        return;
    lua_sethook(thread, count_instructions, LUA_MASKCOUNT, 1);
    if (sandbox->running)
        lua_sethook(sandbox->running, count_instructions, LUA_MASKCOUNT, 1);
    if (lua_isyieldable(thread)) {
        lua_yield(thread, 0);
        return;
    }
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

lua_State *sandbox_open(sandbox_t *sandbox, const char *script)
{
    *sandbox = (sandbox_t){.script = script};
    watchdog_start(&sandbox->watchdog, script);
    lua_State *lua = lua_newstate(allocate, sandbox);
    if (!lua)
        _exit(complain(EXIT_FAILURE, "%s: not enough memory to start Lua", script));
    lua_atpanic(lua, panic);
    luaL_openlibs(lua);
    lua_pushlightuserdata(lua, sandbox);
    lua_getglobal(lua, "xpcall");
    lua_pushcclosure(lua, guarded_xpcall, 2);
    lua_setglobal(lua, "xpcall");
    sandbox_watch(lua); /* new threads inherit the hook */
    return lua;
}

bool sandbox_close(sandbox_t *sandbox, lua_State *lua)
{
    sandbox->closing = true;
    sandbox->runaway[0] = '\0';
    watchdog_note_progress(&sandbox->watchdog);
    lua_close(lua);
    watchdog_stop(&sandbox->watchdog);
    if (sandbox->runaway[0])
        complain(EXIT_FAILURE, "%s (in a __gc, as the run ended)", sandbox->runaway);
    return !sandbox->runaway[0];
}

void sandbox_watch(lua_State *thread)
{
    lua_sethook(thread, count_instructions, LUA_MASKCOUNT, HOOK_INSTRUCTIONS);
}

static int final_status(sandbox_t *sandbox, lua_State *thread, int status)
{
    const char *complaint = watchdog_complaint(&sandbox->watchdog);
    if (complaint && status != LUA_OK && status != LUA_YIELD)
        note_runaway(sandbox, thread, complaint);
    return sandbox->runaway[0] ? LUA_ERRRUN : status;
}

int sandbox_resume(lua_State *thread, int arguments, int *results)
{
    sandbox_t *sandbox = sandbox_of(thread);
    watchdog_note_progress(&sandbox->watchdog);
    sandbox->instructions = 0;
    sandbox->running = thread;
    int status = lua_resume(thread, NULL, arguments, results);
    sandbox->running = NULL;
    return final_status(sandbox, thread, status);
}

int sandbox_call(lua_State *thread, int arguments)
{
    sandbox_t *sandbox = sandbox_of(thread);
    lua_State *outer = sandbox->running;
    uint64_t outer_instructions = sandbox->instructions;
    sandbox->instructions = 0;
    sandbox->running = thread;
    sandbox_watch(thread);
    int status = final_status(sandbox, thread, lua_pcall(thread, arguments, 1, 0));
    sandbox->running = outer;
    sandbox->instructions = outer_instructions;
    if (outer && sandbox->runaway[0])
        lua_sethook(outer, count_instructions, LUA_MASKCOUNT, 1);
    return status;
}
