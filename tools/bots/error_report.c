#include "tools/bots/error_report.h"

#include "common/base/complain.h"
#include "tools/bots/sandbox.h"

#include <ctype.h>
#include <string.h>

enum { CALLERS_SHOWN = 8, CAUSE_BYTES = 2048 };

static const char *file_of(const lua_Debug *frame)
{
    return frame->source[0] == '@' ? frame->source + 1 : frame->short_src;
}

/* As "bot.lua:12:" does, and the time of day "10:12:00" does not. */
static bool names_a_line(const char *message)
{
    for (const char *colon = strchr(message, ':'); colon; colon = strchr(colon + 1, ':')) {
        size_t digits = strspn(colon + 1, "0123456789");
        if (digits && colon[1 + digits] == ':' && colon > message && !isdigit((unsigned char)colon[-1]))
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

static int call_tostring(lua_State *thread)
{
    return luaL_callmeta(thread, 1, "__tostring");
}

/* A __tostring is the script's code, and `thread` is dead, so another thread runs it. */
static void describe_object(lua_State *thread, char cause[CAUSE_BYTES])
{
    snprintf(cause, CAUSE_BYTES, "an error that is not a string, but a %s value", luaL_typename(thread, -1));
    if (!lua_checkstack(thread, 2))
        return;
    lua_State *helper = lua_newthread(thread);
    lua_pushcfunction(helper, call_tostring);
    lua_pushvalue(thread, -2);
    lua_xmove(thread, helper, 1);
    if (sandbox_call(helper, 1) == LUA_OK && lua_type(helper, -1) == LUA_TSTRING)
        snprintf(cause, CAUSE_BYTES, "%s", lua_tostring(helper, -1));
    lua_pop(thread, 1);
}

static void describe(const sandbox_t *sandbox, lua_State *thread, char cause[CAUSE_BYTES])
{
    const char *text = sandbox->runaway[0] ? sandbox->runaway : lua_tostring(thread, -1);
    if (!text)
        describe_object(thread, cause);
    else if (lua_status(thread) == LUA_ERRMEM && !sandbox->runaway[0])
        snprintf(cause, CAUSE_BYTES, "%s, with %zu bytes in use of at most %d", text, sandbox->bytes, SCRIPT_BYTES_MAX);
    else
        snprintf(cause, CAUSE_BYTES, "%s", text);
}

void error_report(lua_State *thread, uint32_t bot)
{
    const sandbox_t *sandbox = sandbox_of(thread);
    char cause[CAUSE_BYTES], who[32] = "";
    describe(sandbox, thread, cause);
    if (bot)
        snprintf(who, sizeof who, " (bot %u)", bot);
    int level = 0;
    lua_Debug frame;
    bool has_frame = next_frame(thread, &level, &frame);
    if (names_a_line(cause))
        complain(1, "%s%s", cause, who);
    else if (has_frame)
        complain(1, "%s:%d: %s%s", file_of(&frame), frame.currentline, cause, who);
    else
        complain(1, "%s: %s%s", sandbox->script, cause, who);
    for (int shown = 0; shown < CALLERS_SHOWN && next_frame(thread, &level, &frame); shown++)
        complain(1, "  called from %s:%d", file_of(&frame), frame.currentline);
}
