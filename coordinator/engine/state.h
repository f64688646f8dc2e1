/* The engine's parts, and what its files share. */
#ifndef COORDINATOR_ENGINE_STATE_H
#define COORDINATOR_ENGINE_STATE_H

#include "coordinator/engine/balance.h"
#include "coordinator/engine/crew.h"

typedef VEC(frame_t) frames_t;

typedef struct {
    bool open, started;
    uint64_t crew_failures; /* when it started: the workers that come after a failure know nothing of it */
    void (*answer)(void *context, const engine_part_t *part);
    void *context;
    engine_part_t part;
    bool warming; /* it starts once every worker has memory ready for it */
} question_t;

struct engine {
    memory_t memory;
    crew_t crew;
    intake_t intake;
    census_t census;
    balance_t balance;
    tick_t next_tick;
    tick_t due;                 /* the workers have nothing to do before this tick */
    tick_t handoffs_held_until; /* after shared memory has run out */
    bool workers_ran;           /* the tick that awaits its commit */
    frames_t events, requested, answers;
    VEC(engine_refusal_t) refusals;
    VEC(inherited_t) inherited; /* for the input of a tick that changes the settings */
    question_t questions[ASK_COUNT];
    unsigned paused; /* as given to engine_work */
    bool cancelled;  /* the workers have not yet heard that some question is */
    engine_stats_t stats;
};

/* Makes the attempt again and again while workers fail, up to the limits, and returns the last fate. */
fate_t engine_persevere(engine_t *engine, fate_t (*attempt)(engine_t *));

/* These persevere in having the control block's order carried out, and in having workers ready. */
fate_t engine_insist(engine_t *engine);
fate_t engine_muster(engine_t *engine);

/* Logs why `what` could not be done, and returns false. */
bool engine_give_up(const engine_t *engine, fate_t fate, const char *what);

/* Commits the order just carried out, and enters its departures and figures. */
void engine_commit_order(engine_t *engine);

/* Replaces `frames` with every zone's bundles of this kind. */
void engine_gather(const engine_t *engine, unsigned kind, frames_t *frames);

#endif
