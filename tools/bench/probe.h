/* Readings of a running cluster from outside: its stats socket, and its processes' CPU clocks and memory.
 * A function that returns false has said why. */
#ifndef TOOLS_BENCH_PROBE_H
#define TOOLS_BENCH_PROBE_H

#include "common/model/vocabulary.h"

#include <stdbool.h>
#include <sys/types.h>

/* Times and counts are totals since the cluster started. */
typedef struct {
    pid_t coordinator, workers[WORKERS_MAX];
    unsigned worker_count;
    uint64_t entities, fighting, shared_bytes;
    uint64_t late_ticks, recoveries, handoffs, messages;
    double tick_thread_ms, critical_path_ms, busy_ms[WORKERS_MAX];
} reading_t;

bool probe_stats(const char *run_dir, reading_t *reading);

/* Of the processes in the reading, as of now: all threads, user and system. */
bool probe_cpu(const reading_t *reading, int64_t *cpu_ns);

/* Their private memory, and their shared memory counted once, whether touched or not. */
bool probe_memory(const reading_t *reading, uint64_t *bytes);

#endif
