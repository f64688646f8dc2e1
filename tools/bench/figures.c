/* The names here are public: docs/performance.md describes each. */
#include "tools/bench/figures.h"

#include "common/base/clock.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

static void put_count(json_t *figures, const char *name, uint64_t count)
{
    json_object_set_new(figures, name, json_integer((json_int_t)count));
}

/* Left out if there is nothing to divide by. */
static void put_ratio(json_t *figures, const char *name, double amount, double per)
{
    if (per > 0)
        json_object_set_new(figures, name, json_real(round(amount / per * 1000) / 1000));
}

static void put_percentiles(json_t *figures, const char *name, const percentiles_t *ms)
{
    json_t *object = json_object();
    put_ratio(object, "p50", ms->p50, 1);
    put_ratio(object, "p99", ms->p99, 1);
    put_ratio(object, "max", ms->max, 1);
    json_object_set_new(figures, name, object);
}

static json_t *open_figures(const trial_config_t *config, uint32_t npcs)
{
    json_t *figures = json_pack("{s:s, s:s*}", "workload", config->workload->name, "case", config->workload->variant);
    json_object_set_new(figures, "ids", json_string(config->tidy_ids ? "tidy" : "scattered"));
    put_count(figures, "npcs", npcs);
    put_count(figures, "seconds", config->seconds);
    return figures;
}

static void print_value(const json_t *value)
{
    if (json_is_string(value))
        fputs(json_string_value(value), stdout);
    else
        printf("%.15g", json_number_value(value));
}

static void print_table(json_t *figures)
{
    const char *name;
    json_t *value;
    json_object_foreach(figures, name, value)
    {
        printf("%-28s", name);
        const char *part_name;
        json_t *part;
        json_object_foreach(value, part_name, part)
        {
            printf("%s ", part_name);
            print_value(part);
            fputs("  ", stdout);
        }
        if (!json_is_object(value))
            print_value(value);
        putchar('\n');
    }
}

static void print_and_free(json_t *figures, bool json)
{
    if (json) {
        json_dumpf(figures, stdout, JSON_COMPACT | JSON_REAL_PRECISION(15));
        putchar('\n');
    } else {
        print_table(figures);
    }
    fflush(stdout);
    json_decref(figures);
}

static void put_scaling(json_t *figures, const trial_result_t *result, double seconds)
{
    const reading_t *before = &result->before;
    const reading_t *after = &result->after;
    double serial_ms = after->tick_thread_ms - before->tick_thread_ms;
    double busiest_ms = 0;
    double busy_ms = 0;
    for (unsigned i = 0; i < after->worker_count; i++) {
        busiest_ms = MAX(busiest_ms, after->busy_ms[i] - before->busy_ms[i]);
        busy_ms += after->busy_ms[i] - before->busy_ms[i];
    }
    put_ratio(figures, "serial_percent", 100 * serial_ms, (double)result->cluster_cpu_ns / MS_NS);
    put_ratio(figures, "critical_path_ms_per_second", after->critical_path_ms - before->critical_path_ms + serial_ms,
              seconds);
    put_ratio(figures, "busiest_zone_over_mean", busiest_ms * after->worker_count, busy_ms);
    put_count(figures, "handoffs", after->handoffs - before->handoffs);
    put_count(figures, "messages", after->messages - before->messages);
}

void figures_print_trial(const trial_config_t *config, const trial_result_t *result, bool json)
{
    double seconds = config->real_time ? (double)result->wall_ns / SECOND_NS : config->seconds;
    json_t *figures = open_figures(config, result->npcs);
    put_count(figures, "players", result->players);
    put_count(figures, "workers", result->after.worker_count);
    put_count(figures, "commands", result->totals.commands);
    put_count(figures, "refused", result->totals.refused);
    put_count(figures, "events", result->totals.events);
    put_count(figures, "deaths", result->totals.deaths);
    put_count(figures, "health_restored", result->totals.health_restored);
    put_count(figures, "entities", result->after.entities);
    put_count(figures, "fighting", result->after.fighting);
    put_ratio(figures, "cluster_cpu_ms_per_second", (double)result->cluster_cpu_ns / MS_NS, seconds);
    put_ratio(figures, "driver_cpu_ms_per_second", (double)result->driver_cpu_ns / MS_NS, seconds);
    if (config->real_time) {
        put_count(figures, "late_ticks", result->after.late_ticks - result->before.late_ticks);
        if (result->totals.commands)
            put_percentiles(figures, "latency_ms", &result->wait_ms);
    } else {
        put_ratio(figures, "wall_ms_per_second", (double)result->wall_ns / MS_NS, seconds);
        put_percentiles(figures, "tick_ms", &result->wait_ms);
    }
    put_scaling(figures, result, seconds);
    put_count(figures, "memory_bytes", result->memory_bytes);
    if (result->npcs)
        put_count(figures, "bytes_per_npc", (result->memory_bytes + result->npcs - 1) / result->npcs);
    if (config->data && !config->data_is_stream)
        put_count(figures, "snapshots", result->snapshots);
    if (config->kill_worker)
        put_ratio(figures, "recovery_ms", (double)result->recovery_ns, MS_NS);
    if (config->takeover)
        put_ratio(figures, "takeover_ms", (double)result->takeover_ns, MS_NS);
    if (!config->real_time)
        json_object_set_new(figures, "hash", json_sprintf("%016" PRIx64, result->hash));
    print_and_free(figures, json);
}

void figures_print_baseline(const trial_config_t *config, const baseline_result_t *result, bool json)
{
    json_t *figures = open_figures(config, result->npcs);
    put_count(figures, "commands", result->commands);
    put_count(figures, "fighting", result->fighting);
    put_count(figures, "switches", result->switches);
    put_ratio(figures, "baseline_cpu_ms_per_second", (double)result->cpu_ns / MS_NS, config->seconds);
    print_and_free(figures, json);
}
