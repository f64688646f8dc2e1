/* A running world: its engine, and what it remembers of clients' batches. Only world_apply_tick moves it on. */
#ifndef COORDINATOR_WORLD_WORLD_H
#define COORDINATOR_WORLD_WORLD_H

#include "coordinator/tick/senders.h"
#include "coordinator/tick/starts.h"
#include "coordinator/world/map_supply.h"
#include "coordinator/world/spawn_record.h"

/* A zeroed one is closed. It owns what it points to. */
typedef struct {
    engine_t *engine;
    senders_t *senders;           /* as of the last tick applied */
    starts_t starts;              /* likewise */
    leases_t leases;              /* likewise */
    uint64_t id;                  /* never 0, once it has started */
    bool is_new;                  /* it started with no tick: the first one's input must hold the whole spawn table */
    settings_t *changed_settings; /* if not NULL, the next live tick must carry them */
    built_maps_t changed_maps;    /* what the engine lacks for the next tick's settings */
    tick_t replay_until;          /* in a replay: the tick after the last stored one */
    spawn_record_t spawns;        /* zeroed in a replay, where the journal has the commands that came of it */
} world_t;

/* With no entities. If it fails it has logged why, as engine_open does. Follow it with world_close either way. */
bool world_open(world_t *world, const engine_config_t *config, const map_supply_t *maps);
void world_close(world_t *world);

/* Takes over settings from settings_merge, and what map_supply_build has built for them. They become changed_settings,
 * unless they are those in force. */
void world_change_settings(world_t *world, settings_t *merged, built_maps_t maps);

/* What a source of ticks makes: the clients for a live tick, and stored_ticks for a stored one. */
typedef struct {
    tick_input_t input;
    /* Called once the tick has run, and before it commits. A live tick is journalled here, and a stored one is
     * checked. Sets the tick's marks, or logs why it must not commit and returns false. */
    bool (*confirm)(void *context, const tick_input_t *input, const tick_outcome_t *outcome, batch_marks_t *marks);
    void *context;
} pending_tick_t;

/* Runs, confirms and commits the next tick. The outcome lasts as that of engine_run does. After false, which is logged,
 * nothing of the tick may be sent, and only world_close may follow. */
bool world_apply_tick(world_t *world, const pending_tick_t *tick, tick_outcome_t *outcome);

#endif
