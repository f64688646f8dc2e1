/* Gets a world ready for live ticks: makes a new one or recovers the stored one, and has the store start writing. */
#ifndef COORDINATOR_WORLD_STARTUP_H
#define COORDINATOR_WORLD_STARTUP_H

#include "coordinator/store/store.h"
#include "coordinator/world/world.h"

typedef struct {
    engine_config_t engine;        /* `settings` are those wanted from now on; `next_tick` must be 0 */
    const worldfile_t *world_file; /* for its maps, and a new world's spawn table */
    bool keep_settings;            /* no world file was given, so a stored world keeps the settings that it has */
    /* Gets engine.context and each tick that is played from the journal, so that clients can resume events across a
     * restart. Returning false gives up the start. */
    bool (*recovered)(void *context, const tick_outcome_t *outcome);
} startup_config_t;

/* Logs why it fails, unless `recovered` gave up. A recovery that fails leaves the store unchanged. */
bool startup_run(world_t *world, store_t *store, const startup_config_t *config);

#endif
