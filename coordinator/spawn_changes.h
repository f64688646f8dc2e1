/* Makes the changes that a world owes its spawn table, some in each tick, as commands that go before any client's. */
#ifndef COORDINATOR_SPAWN_CHANGES_H
#define COORDINATOR_SPAWN_CHANGES_H

#include "coordinator/spawn_table.h"
#include "coordinator/world/world.h"

/* A tick looks at this many, so that a large patch takes more ticks and not longer ones. */
enum { CHANGES_PER_TICK = 4096 };

/* Removals have a batch of their own, which a full world does not refuse. */
enum { SENT_PLACINGS, SENT_REMOVALS, SENT_BATCHES };

typedef VEC(uint32_t) change_numbers_t;

/* One tick's. A zeroed one is empty. */
typedef struct {
    change_numbers_t sent[SENT_BATCHES];
    size_t first_batch; /* in the input */
    VEC(spawn_ending_t) endings;
    size_t failures;
    uint64_t first_failed_id;
    reason_t first_failure;
} spawn_changes_t;

/* Just before a live tick: adds any batches to `own`. */
void spawn_changes_send(spawn_changes_t *changes, world_t *world, spawn_table_t *own);

/* Once it has run, with `own` at the start of its input. Returns the `spawns` of its entry in the journal. */
frame_t spawn_changes_settle(spawn_changes_t *changes, world_t *world, const tick_input_t *input,
                             const tick_outcome_t *outcome);

void spawn_changes_free(spawn_changes_t *changes);

#endif
