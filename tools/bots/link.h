/* A swarm's traffic with the cluster: batches out; acknowledgements, events and dumps in. Dumps go in rounds, one at a
 * time, each of which refreshes the stale bodies and then wakes the tasks that waited for it. */
#ifndef TOOLS_BOTS_LINK_H
#define TOOLS_BOTS_LINK_H

#include "tools/bots/mirror.h"
#include "tools/bots/swarm.h"
#include "tools/bots/tasks.h"

/* Consecutive commands that were meant to leave at the same time. */
typedef struct {
    int64_t intended_us;
    uint32_t count;
} burst_t;

/* A command whose success the mirror must hear of. */
typedef struct {
    uint64_t id;
    uint32_t row;
    bool spawn;
} effect_t;

typedef struct {
    uint64_t serial; /* ours, from 1: known before it is sent */
    uint64_t number; /* the client's */
    size_t count;
    VEC(burst_t) bursts;
    VEC(effect_t) effects;
} batch_t;

typedef struct {
    task_t *task;
    uint64_t batch; /* the serial that must commit first */
    uint64_t id;    /* whose dump it wants, or 0 */
} waiter_t;

typedef VEC(waiter_t) waiters_t;

typedef struct {
    agro_client_t *client;
    batch_t open;
    VEC(batch_t) unanswered; /* oldest first */
    waiters_t waiting, in_round;
    size_t questions;     /* of the round, not yet answered */
    uint64_t round_batch; /* all serials up to this had committed when the round began */
    bool census, wants_census;
    uint64_t step_until; /* of our last step */
    uint64_t probe;      /* the tag of the question that asks whether that step came too late, or 0 */
    int64_t lost_at_ns;  /* when the cluster went out of reach, or 0 */
    bool broken;         /* for good; the cause has been said */
} link_t;

/* Before a command is added to the client's open batch: first, if it succeeds, `id` wants a dump, and with `spawn` is
 * ours; then, count it. */
void link_note_effect(link_t *link, uint64_t id, bool spawn);
void link_note_command(link_t *link, int64_t intended_us);

/* Wakes the task once all commands so far have committed and the mirror shows them, with the dump of `id` if that is
 * not 0. */
void link_await(link_t *link, task_t *task, uint64_t id);

/* The first tick that is not known to have committed. */
uint64_t link_next_tick(const link_t *link);

/* Sends the open batch, if it holds anything; on a stepped cluster, always, and runs one tick. False if the client is
 * too busy: the batch then stays open. */
bool link_send(swarm_t *swarm);

/* Handles what has arrived, waiting up to timeout_ms for the first message. */
void link_poll(swarm_t *swarm, int timeout_ms);

/* Waits until every batch and dump has been answered. False if the link broke. */
bool link_drain(swarm_t *swarm);

void link_close(link_t *link);

#endif
