/* Who wants to hear of which events: the handlers of agro.on, and tasks inside agro.wait_for. */
#ifndef TOOLS_BOTS_LISTENERS_H
#define TOOLS_BOTS_LISTENERS_H

#include "tools/bots/swarm.h"
#include "tools/bots/tasks.h"

enum { LISTENER_BUCKETS = 16384, LISTENERS_MAX = 1000000 };

typedef struct listener listener_t;

/* A zeroed one is empty. */
typedef struct {
    listener_t *chains[LISTENER_BUCKETS]; /* by kind and id, oldest first */
    size_t by_kind[EVENT_COUNT];
    size_t count;
    uint64_t next_serial;
} listeners_t;

/* Starts the event's handlers as tasks, and wakes those that waited for it. */
void listeners_notify(swarm_t *swarm, const agro_event_t *event, uint64_t tick);

/* For a task that is about to run: ends its wait for an event, if that has timed out. */
void listeners_time_out(listeners_t *listeners, task_t *task);

void listeners_free(listeners_t *listeners);

/* Adds agro.on and agro.wait_for to the table on top of the stack. */
void listeners_register(swarm_t *swarm);

#endif
