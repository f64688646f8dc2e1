/* One run of one workload on a private cluster: builds the world, warms it up, and measures the timed seconds. */
#ifndef TOOLS_BENCH_TRIAL_H
#define TOOLS_BENCH_TRIAL_H

#include "tools/bench/probe.h"
#include "tools/bench/takeover.h"

typedef struct {
    const workload_t *workload;
    uint32_t size;
    unsigned seconds, rate_percent;
    unsigned workers; /* 0 for one per core */
    bool real_time, pin, kill_worker;
    const char *preset; /* NULL for the default */
    bool abilities, tidy_ids;
    const char *data; /* NULL, or an empty folder or stream for the journal and the snapshots */
    bool data_is_stream;
    uint64_t snapshot_seconds;
    takeover_kind_t takeover;
} trial_config_t;

typedef struct {
    double p50, p99, max;
} percentiles_t;

/* For the timed seconds only. */
typedef struct {
    uint32_t npcs, players;
    driver_totals_t totals; /* without their times */
    reading_t before, after;
    int64_t wall_ns, cluster_cpu_ns, driver_cpu_ns;
    /* Stepped: from one commit to the next. In real time: from when a batch was due to when its events had come. */
    percentiles_t wait_ms;
    uint64_t memory_bytes, hash;
    unsigned snapshots;  /* that were finished */
    int64_t recovery_ns; /* with kill_worker */
    int64_t takeover_ns;
} trial_result_t;

/* Returns an exit status, having said what is wrong. */
int trial_run(const trial_config_t *config, trial_result_t *result);

#endif
