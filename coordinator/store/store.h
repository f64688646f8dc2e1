/* What a world keeps across restarts: brings an engine up from the data folder, journals its ticks and takes its
 * snapshots. Without a folder the same calls keep only the roster. For the thread that runs the ticks:
 *
 *     store_open
 *     each tick:      [store_recorded_input]  engine_run  store_append  engine_commit  (events and acks leave)
 *     between ticks:  store_work  engine_work(engine, store_paused(store) | ...)
 *     [store_stop]  store_close
 *
 * A function that returns NULL or false has logged why, and the only thing left to do is store_close. */
#ifndef COORDINATOR_STORE_STORE_H
#define COORDINATOR_STORE_STORE_H

#include "coordinator/engine/engine.h"
#include "coordinator/store/roster.h"

typedef struct store store_t;

enum { SNAPSHOT_EVERY_DEFAULT_S = 300 };

typedef struct {
    const char *folder; /* absolute, made if missing; NULL for none */
    bool replay;        /* only read the folder, and start from the oldest tick that it holds */
    bool sync_always;
    int64_t snapshot_every_us; /* of world time; 0 for the default */
    bool keep_settings;        /* no world file was given, so an existing world keeps the settings that it has */
    /* `settings` are those wanted from now on; `next_tick` is ignored. `wait` is called during store_open too. */
    engine_config_t engine;
    /* May be NULL. Gets engine.context and each tick that store_open plays from the journal, so that clients can
     * resume events across a restart. Returning false gives up the start, and store_open logs nothing. */
    bool (*recovered)(void *context, const engine_outcome_t *outcome);
} store_config_t;

/* All of it belongs to the store, and lasts until store_close. */
typedef struct {
    engine_t *engine;
    const roster_t *roster; /* as of the last store_append */
    uint64_t id;            /* never 0 */
    bool is_new;            /* no tick has committed: the first one's input must hold the whole spawn table */
    const settings_t *changed_settings; /* if not NULL, the first tick's input must carry them */
    uint64_t replay_until;              /* with `replay`: the tick after the last recorded one */
} store_world_t;

/* As for engine_open, the working directory must be the locked run folder. Ignores SIGXFSZ from then on.
 * If the folder is damaged, nothing in it is changed. */
store_t *store_open(const store_config_t *config, store_world_t *world);

enum { TICK_MARKS_MAX = 1 << 20 };

/* For every tick, empty ones too. Once it returns true the tick survives this process; if it returns false, nothing
 * of the tick may be sent or acknowledged. `marks` apply in order: give one for each client's batch, applied or
 * refused, and only an early one ahead of a batch of that name that still waits.
 * Batches that the engine refused are left out of the journal. Poisoned ones are saved to a file of their own, in the
 * data folder or else the run folder. With `replay`, it writes nothing and checks the outcome against the record. */
bool store_append(store_t *store, const engine_input_t *input, const engine_outcome_t *outcome,
                  const store_mark_t *marks, size_t mark_count);

/* Between ticks, before a reload is acknowledged: keeps the settings that the next tick is to carry, or NULL if it is
 * to carry none. A start with keep_settings takes them up. */
bool store_hold_settings(store_t *store, const settings_t *settings);

/* With `replay`, before each tick below replay_until: sets all of `input` but on_request, valid until the next call. */
bool store_recorded_input(store_t *store, engine_input_t *input);

/* Between ticks, before each engine_work. Asks for a snapshot when one is due; with `replay`, checks the state hash
 * wherever one was recorded. It may call engine_work itself. Costs next to nothing otherwise. */
bool store_work(store_t *store);

/* The bit of ASK_SNAPSHOT while the disk is behind, or 0. Nothing signals its end: look again after the next tick, or
 * within about 50 ms. */
unsigned store_paused(const store_t *store);

/* A clean stop, between ticks: writes a last snapshot, and waits for it. With `replay`, fails if a damaged snapshot
 * was passed over. */
bool store_stop(store_t *store);

/* Closes the engine too. Takes NULL. */
void store_close(store_t *store);

typedef struct {
    uint64_t journal_bytes;                 /* written since the store opened */
    uint64_t snapshots, failed_snapshots;   /* likewise */
    uint64_t snapshot_tick, snapshot_bytes; /* of the newest good one; 0 if there is none */
} store_stats_t;

void store_stats(const store_t *store, store_stats_t *stats);

#endif
