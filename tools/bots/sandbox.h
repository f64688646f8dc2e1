/* A Lua interpreter that stops a task which never waits or takes too much memory, and reports errors with file and
 * line. */
#ifndef TOOLS_BOTS_SANDBOX_H
#define TOOLS_BOTS_SANDBOX_H

#include <lauxlib.h>
#include <stdbool.h>
#include <stdint.h>

enum { TASK_INSTRUCTIONS_MAX = 50000000, SCRIPT_BYTES_MAX = 2000000000 };

typedef struct {
    bool running;          /* a task is */
    uint64_t instructions; /* of that task, since it last waited */
    size_t bytes;
    char runaway[256]; /* where a task that never waited was stopped */
} sandbox_t;

/* `sandbox` must stay where it is until lua_close. */
lua_State *sandbox_open(sandbox_t *sandbox);

/* Counts a new thread's instructions from 0. */
void sandbox_watch(lua_State *thread);

/* Says why `thread` stopped. `bot` is the bot that it played, from 1; or 0. */
void sandbox_report_error(const sandbox_t *sandbox, lua_State *thread, uint32_t bot);

#endif
