#include "tools/bots/listeners.h"

#include "common/base/random.h"

listener_t **listeners_chain(listeners_t *listeners, unsigned kind, uint64_t id)
{
    return &listeners->chains[(random_mix(id) + kind) % LISTENER_BUCKETS];
}

void listeners_remove(listeners_t *listeners, listener_t **link)
{
    listener_t *listener = *link;
    *link = listener->next;
    listeners->by_kind[listener->kind]--;
    listeners->count--;
    if (listener->task)
        listener->task->listener = NULL;
    free(listener);
}

listener_t *listeners_add(listeners_t *listeners, listener_t wanted)
{
    listener_t **link = listeners_chain(listeners, wanted.kind, wanted.id);
    while (*link)
        link = &(*link)->next;
    wanted.serial = listeners->next_serial++;
    *link = must_calloc(1, sizeof wanted);
    **link = wanted;
    listeners->by_kind[wanted.kind]++;
    listeners->count++;
    return *link;
}

void listeners_time_out(listeners_t *listeners, task_t *task)
{
    if (!task->listener)
        return;
    listener_t **link = listeners_chain(listeners, task->listener->kind, task->listener->id);
    while (*link != task->listener)
        link = &(*link)->next;
    listeners_remove(listeners, link);
    lua_pushnil(task->thread);
    task->arguments = 1;
}

void listeners_free(listeners_t *listeners)
{
    for (size_t i = 0; i < LISTENER_BUCKETS; i++)
        while (listeners->chains[i])
            listeners_remove(listeners, &listeners->chains[i]);
}
