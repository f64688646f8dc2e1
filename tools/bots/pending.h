/* What the bots await from the cluster: batches that are not yet acknowledged, and tasks that wait for a dump. */
#ifndef TOOLS_BOTS_PENDING_H
#define TOOLS_BOTS_PENDING_H

#include "tools/bots/tasks.h"

/* Consecutive commands that were meant to leave at the same time. */
typedef struct {
    int64_t intended_us;
    uint32_t count;
} burst_t;

/* A spawn: if it succeeds, the entity is ours. */
typedef struct {
    uint64_t id;
    uint32_t row;
} followup_t;

typedef struct {
    uint64_t serial; /* ours, from 1: known before it is sent */
    uint64_t number; /* the client's */
    size_t count;
    VEC(burst_t) bursts;
    VEC(followup_t) followups;
} pending_batch_t;

typedef struct {
    task_t *task;
    uint64_t batch; /* the serial that must commit first */
    uint64_t id;    /* whose dump it wants, or 0 */
} waiter_t;

typedef VEC(waiter_t) waiters_t;

typedef struct {
    pending_batch_t open;
    VEC(pending_batch_t) unanswered; /* oldest first */
    waiters_t waiting, in_refresh;
    size_t questions;    /* of the refresh, not yet answered */
    uint64_t step_until; /* of our last step */
    uint64_t probe;      /* the tag of the question that asks whether that step came too late, or 0 */
} pending_t;

/* Before a command is added to the client's open batch: first, if it is a spawn, note that; then, count it. */
void pending_note_spawn(pending_t *pending, uint64_t id);
void pending_note_command(pending_t *pending, int64_t intended_us);

/* Wakes the task once all commands so far have committed and the mirror shows them, with the dump of `id` if that is
 * not 0. */
void pending_await(pending_t *pending, task_t *task, uint64_t id);

void pending_free(pending_t *pending);

/* Once it has been answered. */
void pending_remove_batch(pending_t *pending, size_t index);

#endif
