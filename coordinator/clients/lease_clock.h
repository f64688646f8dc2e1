/* The leases as they stand now: who is away, and when its players go. Time is counted in ticks, so it stands still with
 * a stepped cluster, and each start gives every lease its whole duration again. */
#ifndef COORDINATOR_CLIENTS_LEASE_CLOCK_H
#define COORDINATOR_CLIENTS_LEASE_CLOCK_H

#include "coordinator/clients/batch_queue.h"
#include "coordinator/world/world.h"

typedef struct {
    lease_t lease;
    tick_t ends_at; /* TICK_NEVER while its client is here */
    bool is_ending; /* the running tick clears its players */
} live_lease_t;

/* A zeroed one has no lease. */
typedef struct {
    const world_t *world;
    VEC(live_lease_t) live; /* in order of name */
    tick_t next_end;        /* no lease ends before this tick */
    bool has_changed;       /* it may differ from the world's leases */
    leases_t changes;
    VEC(uint8_t) clears; /* the running tick's packed commands */
    uint64_t expired;    /* since the start */
} lease_clock_t;

/* With the world's leases, all of whose clients are away. */
void lease_clock_start(lease_clock_t *clock, const world_t *world, tick_t next_tick);
void lease_clock_free(lease_clock_t *clock);

bool lease_clock_has_room(const lease_clock_t *clock, const char *name);

/* At a Hello; a duration of 0 ends the name's lease, and leaves its players. True if it had one that had not run out.
 */
bool lease_clock_arrive(lease_clock_t *clock, const char *name, int64_t duration_us);

/* `tick` is the first that will begin without it. */
void lease_clock_depart(lease_clock_t *clock, const char *name, tick_t tick);

/* A `clear` for each lease that ends in this tick, or a batch with no commands. Valid until the next call. */
tick_batch_t lease_clock_take(lease_clock_t *clock, const batch_queue_t *queue, tick_t tick);

/* Once the tick has run: ends those leases, unless that batch was refused, and adds the changes to the marks. */
void lease_clock_mark(lease_clock_t *clock, bool was_refused, batch_marks_t *marks);

size_t lease_clock_away(const lease_clock_t *clock);

#endif
