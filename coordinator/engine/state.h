/* The engine's parts, for the files of this folder only. */
#ifndef COORDINATOR_ENGINE_STATE_H
#define COORDINATOR_ENGINE_STATE_H

#include "coordinator/engine/balance.h"
#include "coordinator/engine/engine.h"
#include "coordinator/engine/instances.h"
#include "coordinator/engine/map_memory.h"
#include "coordinator/engine/spill.h"

typedef VEC(frame_t) frames_t;

typedef struct {
    bool open, started;
    uint64_t worker_stops; /* when it started: the workers that come after a stop know nothing of it */
    void (*answer)(void *context, const engine_part_t *part);
    void *context;
    engine_part_t part;
    bool warming; /* it starts once every worker has memory ready for it */
} open_question_t;

struct engine {
    memory_t memory;
    workers_t workers;
    spill_t spill;
    copier_t *copier;
    input_writer_t input_writer;
    held_maps_t held_maps;
    instances_t instances;
    population_t population;
    balance_t balance;
    tick_t next_tick;
    tick_t due;                 /* the workers have nothing to do before this tick */
    tick_t handoffs_held_until; /* after shared memory has run out */
    bool workers_ran;           /* the tick that awaits its commit */
    frames_t events, requested, crossings, pieces, answers;
    VEC(tick_refusal_t) refusals;
    VEC(inherited_t) inherited; /* for the input of a tick that changes the settings */
    open_question_t questions[ASK_COUNT];
    unsigned paused;   /* as given to engine_work */
    bool cancelled;    /* the workers have not yet heard that some question is */
    size_t heap_bytes; /* a measure of the largest tick since the heap was last trimmed */
    peak_t heap_peak;
    unsigned ticks_to_heap_trim;
    engine_stats_t stats;
};

#endif
