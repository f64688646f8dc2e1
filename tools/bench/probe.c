/* Reads the stats socket, CPU clocks and /proc. */
#include "tools/bench/probe.h"

#include "common/base/clock.h"
#include "common/base/complain.h"
#include "common/base/units.h"
#include "tools/support/stats_query.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A field that is missing must not pass for 0: its name goes to `missing`. */
static double field(const json_t *object, const char *name, const char **missing)
{
    const json_t *value = json_object_get(object, name);
    if (!json_is_number(value))
        *missing = name;
    return json_number_value(value);
}

bool probe_stats(const char *run_dir, reading_t *reading)
{
    agro_error_t error;
    json_t *stats = stats_query(run_dir, &error);
    if (!stats)
        return complain(false, "%s", error.message);

    const json_t *zones = json_object_get(stats, "zones");
    const char *missing = json_array_size(zones) ? NULL : "zones";
    *reading = (reading_t){.worker_count = (unsigned)MIN(json_array_size(zones), WORKERS_MAX)};
    reading->coordinator = (pid_t)field(stats, "pid", &missing);
    reading->entities = (uint64_t)field(stats, "entities", &missing);
    reading->fighting = (uint64_t)field(stats, "fighting", &missing);
    reading->shared_bytes = (uint64_t)field(stats, "shared_memory_bytes", &missing);
    reading->late_ticks = (uint64_t)field(stats, "late_ticks", &missing);
    reading->recoveries = (uint64_t)field(stats, "recoveries", &missing);
    reading->tick_thread_ms = field(stats, "tick_thread_cpu_ms", &missing);
    reading->critical_path_ms = field(stats, "critical_path_ms", &missing);
    for (unsigned i = 0; i < reading->worker_count; i++) {
        const json_t *zone = json_array_get(zones, i);
        reading->workers[i] = (pid_t)field(zone, "pid", &missing);
        reading->busy_ms[i] = field(zone, "busy_cpu_ms", &missing);
        reading->handoffs += (uint64_t)field(zone, "handoffs_out", &missing);
        reading->messages += (uint64_t)field(zone, "messages_out", &missing);
        if (reading->workers[i] <= 0) /* kill() and the CPU clocks would take it for this process or its group */
            missing = "pid";
    }
    json_decref(stats);
    return !missing || complain(false, "the cluster's stats lack `%s`", missing);
}

/* From 0 to worker_count, which is the coordinator. */
static pid_t process(const reading_t *reading, unsigned index)
{
    return index < reading->worker_count ? reading->workers[index] : reading->coordinator;
}

bool probe_cpu(const reading_t *reading, int64_t *cpu_ns)
{
    *cpu_ns = 0;
    for (unsigned i = 0; i <= reading->worker_count; i++) {
        clockid_t clock;
        int error = clock_getcpuclockid(process(reading, i), &clock);
        if (error)
            return complain(false, "cannot read the CPU clock of process %d: %s", process(reading, i), strerror(error));
        *cpu_ns += clock_read_ns(clock);
    }
    return true;
}

static uint64_t bytes_in(const char *line, const char *label)
{
    size_t length = strlen(label);
    return strncmp(line, label, length) == 0 ? strtoull(line + length, NULL, 10) * 1024 : 0;
}

bool probe_memory(const reading_t *reading, uint64_t *bytes)
{
    uint64_t all = 0;
    uint64_t shared = 0;
    for (unsigned i = 0; i <= reading->worker_count; i++) {
        char text[256];
        snprintf(text, sizeof text, "/proc/%d/smaps_rollup", process(reading, i));
        FILE *file = fopen(text, "re");
        if (!file)
            return complain(false, "cannot read %s: %s", text, strerror(errno));
        while (fgets(text, sizeof text, file)) {
            all += bytes_in(text, "Pss:") + bytes_in(text, "SwapPss:");
            shared += bytes_in(text, "Pss_Shmem:");
        }
        fclose(file);
    }
    /* The kernel charges no process for committed pages that none has touched. */
    *bytes = all - shared + MAX(shared, reading->shared_bytes);
    return true;
}
