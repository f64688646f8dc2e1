/* Decides when a snapshot is due, and passes it from the engine to the store a slice at a time. With a store that
 * takes none, these do nothing. A function that returns false has logged why, and the cluster must stop. */
#ifndef COORDINATOR_WORLD_SNAPSHOTS_H
#define COORDINATOR_WORLD_SNAPSHOTS_H

#include "coordinator/store/store.h"
#include "coordinator/world/world.h"

enum { SNAPSHOT_EVERY_DEFAULT_S = 300 };

typedef struct {
    world_t *world;
    store_t *store;
    tick_t every;
    tick_t last_try_tick;    /* of the last snapshot begun or given up */
    uint64_t last_try_bytes; /* store_journal_bytes then */
    uint64_t replayed_bytes; /* of journal that the start played, until a snapshot is begun */
    unsigned starts;         /* of the sweep in progress: it starts over whenever the workers are replaced */
    bool is_sweeping, has_failed;
} snapshots_t;

/* `every_us` is world time, or 0 for the default. */
void snapshots_start(snapshots_t *snapshots, world_t *world, store_t *store, int64_t every_us);

/* Between ticks, before each engine_work. Costs next to nothing while none is due. One that keeps having to start
 * over is swept to its end here, while the ticks wait. */
bool snapshots_ask_if_due(snapshots_t *snapshots);

/* For engine_work: the bit of ASK_SNAPSHOT while the disk is behind, or 0. Nothing signals its end: look again after
 * the next tick, or within about 50 ms. */
unsigned snapshots_paused(const snapshots_t *snapshots);

/* For a clean stop, between ticks. Waits until it is on the disk. */
bool snapshots_write_last(snapshots_t *snapshots);

#endif
