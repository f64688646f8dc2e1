#include "tools/bots/tasks.h"

#include "common/base/complain.h"

#include <lualib.h>
#include <string.h>

enum { HOOK_INSTRUCTIONS = 1000, CALLERS_SHOWN = 8 };

static bool sooner(const task_t *a, const task_t *b)
{
    return a->due_us != b->due_us ? a->due_us < b->due_us : a->order < b->order;
}

static void place(tasks_t *tasks, task_t *task, size_t index)
{
    tasks->heap.at[index] = task;
    task->heap_index = index;
}

/* Puts `task` in the heap, starting from the free place `index`. */
static void sift(tasks_t *tasks, task_t *task, size_t index)
{
    task_t **heap = tasks->heap.at;
    for (; index > 0 && sooner(task, heap[(index - 1) / 2]); index = (index - 1) / 2)
        place(tasks, heap[(index - 1) / 2], index);
    for (size_t child = index * 2 + 1; child < tasks->heap.count; index = child, child = index * 2 + 1) {
        if (child + 1 < tasks->heap.count && sooner(heap[child + 1], heap[child]))
            child++;
        if (!sooner(heap[child], task))
            break;
        place(tasks, heap[child], index);
    }
    place(tasks, task, index);
}

static void enqueue(tasks_t *tasks, task_t *task)
{
    task->order = tasks->next_order++;
    *VEC_ADD(&tasks->heap) = task;
    sift(tasks, task, tasks->heap.count - 1);
}

void tasks_reschedule(tasks_t *tasks, task_t *task, int64_t due_us)
{
    task->due_us = due_us;
    task->order = tasks->next_order++;
    sift(tasks, task, task->heap_index);
}

task_t *tasks_first(const tasks_t *tasks)
{
    return tasks->heap.count ? tasks->heap.at[0] : NULL;
}

/* Only a running task can be refused memory, since only it has somewhere for the error to go. */
static void *allocate(void *context, void *block, size_t old_bytes, size_t bytes)
{
    tasks_t *tasks = context;
    old_bytes = block ? old_bytes : 0;
    if (tasks->running && bytes > old_bytes && tasks->bytes + (bytes - old_bytes) > SCRIPT_BYTES_MAX)
        return NULL;
    tasks->bytes = tasks->bytes - old_bytes + bytes;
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
    tasks_t *tasks = context;
    tasks->instructions += HOOK_INSTRUCTIONS;
    if (tasks->instructions <= TASK_INSTRUCTIONS_MAX)
        return;
    if (!tasks->runaway[0] && lua_getinfo(thread, "Sl", frame))
        snprintf(tasks->runaway, sizeof tasks->runaway,
                 "%s:%d: ran %d instructions without waiting; a loop must call agro.wait", frame->short_src,
                 frame->currentline, TASK_INSTRUCTIONS_MAX);
    lua_sethook(thread, watchdog, LUA_MASKCOUNT, 1);
    lua_pushstring(thread, tasks->runaway);
    lua_error(thread);
}

/* Lua runs the message handler of an error from a hook with hooks off, where nothing could stop it. */
static int guarded_handler(lua_State *thread)
{
    const tasks_t *tasks = lua_touserdata(thread, lua_upvalueindex(1));
    if (!tasks->runaway[0]) {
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

void tasks_open(tasks_t *tasks)
{
    *tasks = (tasks_t){0};
    lua_State *lua = tasks->lua = lua_newstate(allocate, tasks);
    luaL_openlibs(lua);
    lua_pushlightuserdata(lua, tasks);
    lua_getglobal(lua, "xpcall");
    lua_pushcclosure(lua, guarded_xpcall, 2);
    lua_setglobal(lua, "xpcall");
    lua_sethook(lua, watchdog, LUA_MASKCOUNT, HOOK_INSTRUCTIONS); /* new threads inherit it */
}

void tasks_close(tasks_t *tasks)
{
    lua_close(tasks->lua);
    for (size_t i = 0; i < tasks->heap.count; i++)
        free(tasks->heap.at[i]);
    VEC_FREE(&tasks->heap);
}

static void make_thread(tasks_t *tasks, task_t *task, lua_State *from, int arguments)
{
    task->thread = lua_newthread(from);
    task->anchor = luaL_ref(from, LUA_REGISTRYINDEX);
    task->arguments = arguments;
    lua_sethook(task->thread, watchdog, LUA_MASKCOUNT, HOOK_INSTRUCTIONS);
    if (!lua_checkstack(task->thread, arguments + 1))
        luaL_error(from, "no memory for a task's arguments, with %I bytes in use", (lua_Integer)tasks->bytes);
    lua_xmove(from, task->thread, arguments + 1);
}

task_t *tasks_start(tasks_t *tasks, lua_State *from, int arguments, int64_t due_us)
{
    if (tasks->heap.count >= TASKS_MAX) {
        lua_pop(from, arguments + 1);
        return NULL;
    }
    task_t made = {.due_us = due_us};
    make_thread(tasks, &made, from, arguments);
    task_t *task = must_calloc(1, sizeof *task);
    *task = made;
    enqueue(tasks, task);
    return task;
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

static void report_error(const tasks_t *tasks, const task_t *task)
{
    const char *message = tasks->runaway[0] ? tasks->runaway : lua_tostring(task->thread, -1);
    message = message ? message : "an error that is not a string";
    char who[32] = "";
    if (task->bot)
        snprintf(who, sizeof who, " (bot %u)", task->bot);
    int level = 0;
    lua_Debug frame;
    if (next_frame(task->thread, &level, &frame) && !names_a_line(message))
        complain(1, "%s:%d: %s%s", file_of(&frame), frame.currentline, message, who);
    else
        complain(1, "%s%s", message, who);
    for (int shown = 0; shown < CALLERS_SHOWN && next_frame(task->thread, &level, &frame); shown++)
        complain(1, "  called from %s:%d", file_of(&frame), frame.currentline);
}

static int resume(tasks_t *tasks, task_t *task, int *results)
{
    int arguments = task->arguments;
    task->arguments = 0;
    task->parked = false;
    tasks->instructions = 0;
    tasks->running = task;
    int status = lua_resume(task->thread, NULL, arguments, results);
    tasks->running = NULL;
    if (tasks->runaway[0])
        status = LUA_ERRRUN;
    if (status != LUA_OK && status != LUA_YIELD)
        report_error(tasks, task);
    return status;
}

bool tasks_run_first(tasks_t *tasks, int64_t retry_us)
{
    task_t *task = tasks->heap.at[0], *last = tasks->heap.at[--tasks->heap.count];
    if (last != task)
        sift(tasks, last, 0);
    int results = 0, status = resume(tasks, task, &results);
    if (status == LUA_YIELD) {
        lua_pop(task->thread, results);
        if (!task->parked)
            task->due_us = retry_us;
        enqueue(tasks, task);
        return true;
    }
    tasks->bots_left -= task->bot != 0;
    luaL_unref(tasks->lua, LUA_REGISTRYINDEX, task->anchor);
    free(task);
    return status == LUA_OK;
}

bool tasks_call(tasks_t *tasks)
{
    task_t task = {.due_us = NEVER_US};
    make_thread(tasks, &task, tasks->lua, 0);
    int results = 0, status = resume(tasks, &task, &results);
    if (status == LUA_YIELD) {
        lua_pushliteral(task.thread, "a script's top level cannot wait");
        report_error(tasks, &task);
    } else if (status == LUA_OK) {
        lua_settop(task.thread, 1);
        lua_xmove(task.thread, tasks->lua, 1);
    }
    luaL_unref(tasks->lua, LUA_REGISTRYINDEX, task.anchor);
    return status == LUA_OK;
}

task_t *tasks_waiter(tasks_t *tasks, lua_State *thread)
{
    task_t *task = tasks->running;
    if (task && task->due_us == NEVER_US)
        luaL_error(thread, "a script's top level cannot wait; return a function(bot) that does");
    if (!task || task->thread != thread || !lua_isyieldable(thread))
        luaL_error(thread, "cannot wait inside a coroutine of your own or a library's callback; use agro.start");
    return task;
}

int tasks_park(task_t *task, int64_t due_us)
{
    task->due_us = due_us;
    task->parked = true;
    return lua_yield(task->thread, 0);
}
