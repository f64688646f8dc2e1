/* Gets a world ready for live ticks: makes a new one, or plays the stored one for as long as another cluster adds to
 * it, and then has the store start writing. */
#ifndef COORDINATOR_WORLD_STARTUP_H
#define COORDINATOR_WORLD_STARTUP_H

#include "coordinator/store/store.h"
#include "coordinator/world/world.h"

/* The calls get engine.context. One that returns false gives up the start. */
typedef struct {
    engine_config_t engine;        /* `settings` are those wanted from now on; `next_tick` must be 0 */
    const worldfile_t *world_file; /* for its maps, and a new world's spawn table */
    bool keep_settings;            /* no world file was given, so a stored world keeps the settings that it has */
    /* Set once another cluster has been seen to lead. The world then keeps its settings too: that cluster may have
     * reloaded them since the file was read. */
    bool *has_followed;
    /* Before and after each tick that is played from the journal, so that clients can resume events later. The first
     * may ask for events on request, and for areas. */
    void (*expect)(void *context, const stored_tick_t *tick, tick_input_t *input);
    bool (*recovered)(void *context, const tick_input_t *input, const tick_outcome_t *outcome);
    bool (*await)(void *context); /* there is no more to play for now, and another cluster may lead */
} startup_config_t;

/* FOUND_LEAD if the world is ready. After FOUND_HOLE, close the world and the store, and try again. FOUND_FAULT is
 * logged, unless a call gave up; a recovery that fails leaves the stored world unchanged. */
found_t startup_run(world_t *world, store_t *store, const startup_config_t *config);

#endif
