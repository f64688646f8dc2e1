/* Runs a play on a real cluster through libagro, a tick at a time, and checks the world after each. */
#ifndef TESTS_PLAY_PERFORMANCE_H
#define TESTS_PLAY_PERFORMANCE_H

#include "tests/play/scene.h"
#include "tests/play/script.h"

/* The cluster, and what is done to it. Blows fall at seeded ticks, a moment after the tick is asked for. */
typedef struct {
    unsigned workers;
    uint64_t shuffle_seed; /* 0 leaves the zones alone */
    uint64_t seed;
    unsigned worker_kills, worker_stops;
    unsigned coordinator_kills, clean_stops; /* each is followed by a start with another worker count */
    unsigned resizes;                        /* not with worker kills, whose leaks are counted for one worker count */
    unsigned orders;                         /* to hand over; this and the next two need a standby */
    unsigned standby_kills, standby_worker_kills;
    bool keeps_data;
    bool has_standby;      /* which follows each leader, in place of a start; no gap is then allowed */
    bool has_partner;      /* a second client, with an area, sends every other tick */
    bool wants_all_events; /* those sent on request are compared too; a restart does not bring them back */
    const char *crash;     /* AGRO_CRASH for the cluster, or NULL */
    bool is_quiet;         /* a fault does not show the cluster's log */
} play_staging_t;

/* Each tick's events, dump and hash, as text. */
typedef VEC(char *) play_record_t;

typedef struct {
    uint64_t ticks, commands, refused, events;
    uint64_t worker_kills, worker_stops, coordinator_kills, handoffs, messages;
    uint64_t orders, clean_stops, standby_kills, standby_worker_kills, area_events;
    uint64_t gaps; /* ticks whose events a restart lost, so that only their dump and hash were compared */
    uint64_t cases[PLAY_CASE_COUNT];
} play_tally_t;

typedef struct {
    tick_t tick;
    char text[PLAY_FAULT_BYTES];
} play_fault_t;

/* With an empty record, checks every property, closes the script and fills the record. Otherwise each tick must match
 * the record. Adds to the tally. */
bool play_perform(play_script_t *script, const play_staging_t *staging, play_record_t *record, play_tally_t *tally,
                  play_fault_t *fault);

void play_record_free(play_record_t *record);

#endif
