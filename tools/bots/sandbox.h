/* A Lua interpreter that stops code which never waits or takes too much memory. A script's code must run only through
 * sandbox_resume and sandbox_call, so other C code reads and writes a script's tables raw. */
#ifndef TOOLS_BOTS_SANDBOX_H
#define TOOLS_BOTS_SANDBOX_H

#include "tools/bots/watchdog.h"

#include <lauxlib.h>
#include <stdbool.h>
#include <stdint.h>

enum { TASK_INSTRUCTIONS_MAX = 50000000, SCRIPT_BYTES_MAX = 2000000000 };

typedef struct {
    const char *script;    /* its name, for messages */
    lua_State *running;    /* the thread that was resumed or called, or NULL */
    uint64_t instructions; /* since then */
    size_t bytes;
    char runaway[256]; /* where and why code that never waited was stopped */
    bool closing;
    bool finalizer_failed;
    watchdog_t watchdog;
} sandbox_t;

/* `sandbox` must stay where it is, and `script` must last, until it is closed. */
lua_State *sandbox_open(sandbox_t *sandbox, const char *script);

/* False, having said why, if a finalizer had to be stopped. */
bool sandbox_close(sandbox_t *sandbox, lua_State *lua);

sandbox_t *sandbox_of(lua_State *thread);

/* Counts a new thread's instructions from 0. */
void sandbox_watch(lua_State *thread);

/* As lua_resume, within the limits. */
int sandbox_resume(lua_State *thread, int arguments, int *results);

/* As lua_pcall with one result, on an idle thread. It has its own count of instructions, also inside a task. */
int sandbox_call(lua_State *thread, int arguments);

#endif
