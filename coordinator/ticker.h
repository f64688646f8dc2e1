/* Keeps the clock, and takes each tick from the clients' queue to their acknowledgements. */
#ifndef COORDINATOR_TICKER_H
#define COORDINATOR_TICKER_H

#include "coordinator/clients/clients.h"
#include "coordinator/lifespan.h"
#include "coordinator/spawn_changes.h"
#include "coordinator/stats/tick_stats.h"
#include "coordinator/world/stored_ticks.h"

typedef struct {
    world_t *world;
    store_t *store;
    clients_t *clients;
    const waits_t *waits;      /* the store's */
    stored_ticks_t *replay;    /* if not NULL, the ticks come from here, and clients only step */
    spawn_table_t spawn_table; /* for the next tick, which frees it */
    spawn_changes_t spawn_changes;
    frame_t audience; /* for the running tick's entry in the journal */
    bool stepped;
    bool clock_runs; /* false for the first tick of a new world, which cannot be late */
    int64_t tick_ns; /* a tick's length */
    int64_t due_ns;  /* in real time, when the next tick should start */
    lifespan_t lifespan;
    tick_stats_t stats;
} ticker_t;

/* The next tick is due at once. */
void ticker_start_clock(ticker_t *ticker, int64_t now_ns);

bool ticker_is_due(ticker_t *ticker);

/* Whether a slice of the engine's background work fits before the next tick. */
bool ticker_has_spare_time(const ticker_t *ticker);

/* Then clients_serve is due. False, having logged why, if the cluster must stop. */
bool ticker_run_tick(ticker_t *ticker);

#endif
