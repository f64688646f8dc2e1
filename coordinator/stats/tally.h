/* What the coordinator counts and times about its own ticks. The caller supplies the time. */
#ifndef COORDINATOR_STATS_TALLY_H
#define COORDINATOR_STATS_TALLY_H

#include "coordinator/engine/engine.h"

enum { RECENT_TICKS = 1200, TICK_BUCKETS = 13 };

/* The upper bounds of the tick-time histogram. */
extern const int64_t tick_bucket_ns[TICK_BUCKETS];

typedef struct {
    int64_t at_ns;
    uint64_t busy_ns[WORKERS_MAX];
} load_sample_t;

/* A zeroed one is empty. */
typedef struct {
    uint64_t ticks, late_ticks, batches, commands, events;
    uint64_t refusals[REASON_COUNT]; /* of single commands */
    int64_t tick_total_ns;
    uint64_t buckets[TICK_BUCKETS]; /* each holds the ticks above the bound before it */
    int64_t recent_ns[RECENT_TICKS];
    load_sample_t older, newer;
} tally_t;

void tally_tick(tally_t *tally, const engine_input_t *input, const engine_outcome_t *outcome, int64_t took_ns,
                bool late);

typedef struct {
    int64_t p50_ns, p99_ns, max_ns;
} tick_times_t;

tick_times_t tally_recent_times(const tally_t *tally);

/* Call it about once a second. */
void tally_sample_load(tally_t *tally, const engine_stats_t *engine, int64_t now_ns);

/* The share of one core that a zone has used since the sample before last, from 0 to 1. */
double tally_busy_share(const tally_t *tally, const engine_stats_t *engine, unsigned zone, int64_t now_ns);

#endif
