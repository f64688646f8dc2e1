/* The engine: the workers, their shared memory, the directory and the zone cuts, seen as one machine that runs ticks.
 * It knows nothing of clients, the clock or the store. These calls recover from a worker's death, and use the disk for
 * work that cannot be refused when shared memory is full; both show only in the stats. One thread may use it. */
#ifndef COORDINATOR_ENGINE_ENGINE_H
#define COORDINATOR_ENGINE_ENGINE_H

#include "common/shm/view.h"
#include "common/shm/work.h"
#include "coordinator/tick/tick.h"

typedef struct engine engine_t;

typedef struct {
    unsigned workers;
    bool pin, shuffle_zones, log_json;
    uint64_t shuffle_seed;
    const settings_t *settings; /* copied */
    const built_maps_t *maps;   /* all of theirs; copied */
    tick_t next_tick;
    const char *data_dir; /* where to put what shared memory has no room for: absolute and lasting, or NULL */
    bool has_run;         /* the world is a stored one, so it must start even if shared memory is full */
    /* Called whenever the engine waits for workers. It should serve sockets until `fd` is readable or the time is up,
     * and may return early. It may call only the engine functions that take a const engine. */
    void (*wait)(void *context, int fd, int timeout_ms);
    void *context;
} engine_config_t;

/* The working directory must be the locked run folder, where the workers' sockets go. The engine starts
 * agro-zoneworker from beside this program, reaps only its own children, and uses no signal handler.
 * Wherever a function here returns NULL or false, it has logged why, and the only thing left to do is to close. */
engine_t *engine_open(const engine_config_t *config);
void engine_close(engine_t *engine);

/* Fills an engine that has run no tick with the frames of one ASK_SNAPSHOT, in any order, under any worker count. */
bool engine_restore(engine_t *engine, const frame_t *frames, size_t count);

/* Likewise, with what engine_open_instances gave. */
bool engine_restore_instances(engine_t *engine, const open_instances_t *open);

tick_t engine_next_tick(const engine_t *engine);

/* Includes the factions that commands have added. Valid until the next engine_run or engine_commit. */
const settings_t *engine_settings(const engine_t *engine);

/* In no order. Free it. */
open_instances_t engine_open_instances(const engine_t *engine);

/* Between ticks: how the entity stands, or NULL if nobody has the id. Valid until the next engine_run. */
const view_t *engine_view(const engine_t *engine, uint64_t id);

bool engine_holds_map(const engine_t *engine, uint64_t checksum);

/* ---- Ticks ---- */

/* Runs the next tick up to its commit. A tick with no input and no timer due wakes no worker and costs next to
 * nothing. Follow it with engine_commit or engine_close. The outcome is valid until the next call that takes an
 * engine that is not const, other than engine_commit. */
bool engine_run(engine_t *engine, const tick_input_t *input, tick_outcome_t *outcome);
void engine_commit(engine_t *engine);

/* Between ticks. Answers in progress start again. If the machine has no room for more workers, it logs why and goes on
 * as it was, which the stats show. */
bool engine_resize(engine_t *engine, unsigned workers);

/* Readable when a worker has died between ticks: call engine_work then, and at least once a second. */
int engine_fd(const engine_t *engine);

/* ---- Questions ---- */

typedef struct {
    tick_t next_tick; /* the answer shows the world before this tick */
    bool first, last; /* `first` comes again, perhaps with a later next_tick, if the answer has to start over */
    /* Entities for a dump, a Picture for a survey, opaque records for a snapshot. Valid during the call. */
    const frame_t *frames;
    size_t frame_count;
    uint64_t hash; /* with `last`, for ASK_HASH and ASK_SNAPSHOT: the state hash */
    /* With `last` and no frames: the answer was given up (no_memory or poisoned), and the engine goes on. */
    reason_t refused;
    const char *detail;
} engine_part_t;

typedef struct {
    ask_kind_t kind;
    const Agro__Dump *dump;     /* for the two dumps, within the protocol's limits; copied */
    const Agro__Survey *survey; /* likewise */
    /* Called from engine_work only, and so between ticks. When `first` is set, the next_tick is the engine's own. */
    void (*answer)(void *context, const engine_part_t *part);
    void *context;
    bool can_wait; /* a snapshot of a large world then starts some slices later, and costs the ticks less */
} engine_question_t;

/* Between ticks. One question of each kind can be open: returns false, and logs nothing, if this kind's is. */
bool engine_ask(engine_t *engine, const engine_question_t *question);
void engine_cancel(engine_t *engine, ask_kind_t kind);

/* Between ticks: recovers from a worker's death, starts the questions just asked, and gives the open ones one slice of
 * about 4 ms and at most a few MB per worker. Kinds whose bit is in `paused` are not swept further, which lets a slow
 * reader hold its answer back; entities that ticks change meanwhile still come. Costs nothing if there is nothing to
 * do. Call it after every tick, and again for as long as there is time and engine_has_work. */
bool engine_work(engine_t *engine, unsigned paused);
bool engine_has_work(const engine_t *engine, unsigned paused);

/* ---- Stats ---- */

typedef struct {
    int pid;
    int32_t min_x, min_y, max_x, max_y; /* its share of the map, inclusive */
    uint64_t min_instance, max_instance;
    uint64_t entities, in_combat, fighting; /* `fighting` counts NPCs */
    /* Totals since the engine opened. */
    uint64_t handoffs_out, messages_out;
    uint64_t busy_ns;               /* CPU time spent on ticks, waits left out */
    uint64_t phase_ns[PHASE_COUNT]; /* wall time */
} zone_stats_t;

typedef struct {
    uint64_t entities, in_combat, fighting, shared_bytes, spilled_bytes, recoveries, poisoned_ticks;
    uint64_t critical_path_ns; /* the sum over all rounds of the slowest worker's CPU time */
    unsigned zone_count;
    zone_stats_t zones[WORKERS_MAX];
} engine_stats_t;

/* As of the last commit. */
void engine_stats(const engine_t *engine, engine_stats_t *stats);

#endif
