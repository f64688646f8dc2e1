#include "coordinator/stats/tick_stats.h"

#include "common/base/clock.h"

#include <stdlib.h>
#include <string.h>

const int64_t tick_bucket_ns[TICK_BUCKETS] = {
    MS_NS / 10, MS_NS / 4,  MS_NS / 2,   MS_NS,       5 * MS_NS / 2, 5 * MS_NS,     10 * MS_NS,
    25 * MS_NS, 50 * MS_NS, 100 * MS_NS, 250 * MS_NS, SECOND_NS,     5 * SECOND_NS,
};

void tick_stats_add(tick_stats_t *ticks, const tick_input_t *input, const tick_outcome_t *outcome, int64_t took_ns,
                    bool late)
{
    for (size_t i = 0; i < input->batch_count; i++) {
        if (input->batches[i].refused)
            continue;
        ticks->batches++;
        ticks->commands += input->batches[i].count;
    }
    for (size_t i = 0; i < outcome->refusal_count; i++)
        ticks->refusals[outcome->refusals[i].reason]++;
    ticks->events += outcome->event_count;
    ticks->late_ticks += late;

    ticks->recent_ns[ticks->count++ % RECENT_TICKS] = took_ns;
    ticks->tick_total_ns += took_ns;
    size_t bucket = 0;
    while (bucket < TICK_BUCKETS && took_ns > tick_bucket_ns[bucket])
        bucket++;
    if (bucket < TICK_BUCKETS)
        ticks->buckets[bucket]++;
}

static int compare_times(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a;
    int64_t second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

tick_times_t tick_stats_recent_times(const tick_stats_t *ticks)
{
    int64_t sorted[RECENT_TICKS];
    size_t count = MIN(ticks->count, (uint64_t)RECENT_TICKS);
    if (count == 0)
        return (tick_times_t){0};
    memcpy(sorted, ticks->recent_ns, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_times);
    return (tick_times_t){sorted[(count * 50 - 1) / 100], sorted[(count * 99 - 1) / 100], sorted[count - 1]};
}

void tick_stats_sample_load(tick_stats_t *ticks, const engine_stats_t *engine, int64_t now_ns)
{
    load_sample_t sample = {.at_ns = now_ns};
    for (unsigned zone = 0; zone < engine->zone_count; zone++)
        sample.busy_ns[zone] = engine->zones[zone].busy_ns;
    ticks->older = ticks->newer.at_ns ? ticks->newer : sample;
    ticks->newer = sample;
}

double tick_stats_busy_share(const tick_stats_t *ticks, const engine_stats_t *engine, unsigned zone, int64_t now_ns)
{
    uint64_t before_ns = ticks->older.busy_ns[zone];
    uint64_t busy_ns = engine->zones[zone].busy_ns;
    if (now_ns <= ticks->older.at_ns || busy_ns < before_ns)
        return 0;
    return MIN((double)(busy_ns - before_ns) / (double)(now_ns - ticks->older.at_ns), 1.0);
}
