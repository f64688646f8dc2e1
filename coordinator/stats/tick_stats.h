/* What the coordinator counts and times about its own ticks. The caller supplies the time. */
#ifndef COORDINATOR_STATS_TICK_STATS_H
#define COORDINATOR_STATS_TICK_STATS_H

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
    uint64_t count, late_ticks, batches, commands, events;
    uint64_t refusals[REASON_COUNT]; /* of single commands */
    int64_t tick_total_ns;
    uint64_t buckets[TICK_BUCKETS]; /* each holds the ticks above the bound before it */
    int64_t recent_ns[RECENT_TICKS];
    load_sample_t older, newer;
} tick_stats_t;

void tick_stats_add(tick_stats_t *ticks, const tick_input_t *input, const tick_outcome_t *outcome, int64_t took_ns,
                    bool late);

typedef struct {
    int64_t p50_ns, p99_ns, max_ns;
} tick_times_t;

tick_times_t tick_stats_recent_times(const tick_stats_t *ticks);

/* Call it about once a second. */
void tick_stats_sample_load(tick_stats_t *ticks, const engine_stats_t *engine, int64_t now_ns);

/* The share of one core that a zone has used since the sample before last, from 0 to 1. */
double tick_stats_busy_share(const tick_stats_t *ticks, const engine_stats_t *engine, unsigned zone, int64_t now_ns);

#endif
