/* A script's tasks: Lua coroutines that run in order of the time for which they wait. */
#ifndef TOOLS_BOTS_TASKS_H
#define TOOLS_BOTS_TASKS_H

#include "common/base/vec.h"
#include "tools/bots/sandbox.h"

enum { TASKS_MAX = 1000000 };

#define NEVER_US INT64_MAX

typedef struct task {
    lua_State *thread;
    int anchor;    /* the registry's reference to the thread */
    int arguments; /* on the thread's stack, for when it next runs */
    uint32_t bot;  /* the bot that it is, from 1; 0 for other tasks */
    bool parked;   /* it has said what it waits for */
    int64_t due_us;
    uint64_t order; /* among those due at the same time */
    size_t heap_index;
    struct listener *listener; /* while it waits for an event */
} task_t;

typedef struct {
    sandbox_t sandbox;
    lua_State *lua;
    VEC(task_t *) heap; /* every task but the running one, soonest first */
    task_t *running;
    uint64_t next_order;
    uint32_t bots_left;
} tasks_t;

/* `tasks` must stay where it is until it is closed. */
void tasks_open(tasks_t *tasks, const char *script);

/* Runs the finalizers that are left. False, having said why, if one had to be stopped. */
bool tasks_close(tasks_t *tasks);

/* Pops a function and its arguments from `from`, and makes them a task. NULL if there are TASKS_MAX already. */
task_t *tasks_start(tasks_t *tasks, lua_State *from, int arguments, int64_t due_us);

/* Gives a task that is not running another time, behind all that have this time already. */
void tasks_reschedule(tasks_t *tasks, task_t *task, int64_t due_us);

/* The soonest task, or NULL. */
task_t *tasks_first(const tasks_t *tasks);

/* Runs that task until it waits or ends. A bare coroutine.yield waits until `retry_us`. False, having said why, if it
 * raised an error. */
bool tasks_run_first(tasks_t *tasks, int64_t retry_us);

/* Replaces the function on top of the interpreter's stack with its result. It may not wait. False as above. */
bool tasks_call(tasks_t *tasks);

/* For functions that Lua calls: the task that `thread` is, raising an error if it is none and so cannot wait. */
task_t *tasks_waiter(tasks_t *tasks, lua_State *thread);

/* `return tasks_park(...)` makes that task wait. What is pushed on its thread meanwhile, and counted in `arguments`,
 * becomes the call's results. */
int tasks_park(task_t *task, int64_t due_us);

#endif
