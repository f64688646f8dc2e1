#include "tools/bots/tasks.h"

#include "tools/bots/error_report.h"
#include "tools/bots/finalizers.h"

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

void tasks_open(tasks_t *tasks, const char *script)
{
    *tasks = (tasks_t){0};
    tasks->lua = sandbox_open(&tasks->sandbox, script);
    finalizers_confine(tasks->lua);
}

bool tasks_close(tasks_t *tasks)
{
    bool clean = sandbox_close(&tasks->sandbox, tasks->lua);
    for (size_t i = 0; i < tasks->heap.count; i++)
        free(tasks->heap.at[i]);
    VEC_FREE(&tasks->heap);
    return clean;
}

static void make_thread(tasks_t *tasks, task_t *task, lua_State *from, int arguments)
{
    task->thread = lua_newthread(from);
    task->anchor = luaL_ref(from, LUA_REGISTRYINDEX);
    task->arguments = arguments;
    sandbox_watch(task->thread);
    if (!lua_checkstack(task->thread, arguments + 1))
        luaL_error(from, "no memory for a task's arguments, with %I bytes in use", (lua_Integer)tasks->sandbox.bytes);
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

static int resume(tasks_t *tasks, task_t *task, int *results)
{
    int arguments = task->arguments;
    task->arguments = 0;
    task->parked = false;
    tasks->running = task;
    int status = sandbox_resume(task->thread, arguments, results);
    tasks->running = NULL;
    if (status != LUA_OK && status != LUA_YIELD)
        error_report(task->thread, task->bot);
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
        error_report(task.thread, 0);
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
