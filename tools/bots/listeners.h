/* Who wants to hear of which events: the handlers of agro.on, and tasks inside agro.wait_for. */
#ifndef TOOLS_BOTS_LISTENERS_H
#define TOOLS_BOTS_LISTENERS_H

#include "common/model/vocabulary.h"
#include "tools/bots/tasks.h"

enum { LISTENER_BUCKETS = 16384, LISTENERS_MAX = 1000000 };

typedef struct listener listener_t;

struct listener {
    listener_t *next;
    unsigned kind;
    uint64_t id; /* 0 for any */
    uint64_t serial;
    task_t *task; /* that waits; or NULL, and then there is a handler */
    int handler;  /* a reference in the registry */
};

/* A zeroed one is empty. */
typedef struct {
    listener_t *chains[LISTENER_BUCKETS]; /* by kind and id, oldest first */
    size_t by_kind[EVENT_COUNT];
    size_t count;
    uint64_t next_serial;
} listeners_t;

/* Holds those of that kind and id, among others. */
listener_t **listeners_chain(listeners_t *listeners, unsigned kind, uint64_t id);

/* Returns its own copy, which has a serial. */
listener_t *listeners_add(listeners_t *listeners, listener_t wanted);

/* `link` is the pointer to it in its chain, and then points to the next. */
void listeners_remove(listeners_t *listeners, listener_t **link);

/* For a task that is about to run: ends its wait for an event, if that has timed out. */
void listeners_time_out(listeners_t *listeners, task_t *task);

void listeners_free(listeners_t *listeners);

#endif
