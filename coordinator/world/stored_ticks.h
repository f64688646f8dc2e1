/* A store as a source of ticks, for a recovery, a standby or a replay. It checks that they come out as they did the
 * first time. A function that returns false has logged why. */
#ifndef COORDINATOR_WORLD_STORED_TICKS_H
#define COORDINATOR_WORLD_STORED_TICKS_H

#include "coordinator/store/store.h"
#include "coordinator/world/world.h"

typedef struct {
    world_t *world;
    store_t *store;
    map_supply_t maps;
    const stored_tick_t *tick; /* the last one read */
    tick_t unchecked_tick;     /* state hashes before it have been checked */
} stored_ticks_t;

/* Opens the world as it stood before the store's first tick. The config's settings and next_tick are ignored. */
bool stored_ticks_begin(stored_ticks_t *ticks, world_t *world, store_t *store, const engine_config_t *config,
                        const worldfile_t *world_file);

/* Sets all of `tick` but its on_request and its areas, from the one that the store gave last. */
bool stored_ticks_prepare(stored_ticks_t *ticks, const stored_tick_t *stored, pending_tick_t *tick);

/* Reads the next one first. For a replay, which must be short of the medium's end_tick. */
bool stored_ticks_next(stored_ticks_t *ticks, pending_tick_t *tick);

/* Between ticks: if there is a snapshot of this moment, compares the world's state hash with the one in it, once. */
bool stored_ticks_check_state(stored_ticks_t *ticks);

/* As the last check of a replay. Fails too if a damaged snapshot was passed over. */
bool stored_ticks_check_end(stored_ticks_t *ticks);

#endif
