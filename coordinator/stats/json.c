#include "coordinator/stats/json.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

static void put_count(json_t *object, const char *name, uint64_t count)
{
    json_object_set_new(object, name, json_integer((json_int_t)count));
}

static void put_real(json_t *object, const char *name, double value)
{
    json_object_set_new(object, name, json_real(round(value * 1000) / 1000));
}

static void put_ms(json_t *object, const char *name, double ns)
{
    put_real(object, name, ns / 1e6);
}

/* As text, since many readers keep only 53 bits of a number. */
static void put_id(json_t *object, const char *name, uint64_t id)
{
    json_object_set_new(object, name, json_sprintf("%" PRIu64, id));
}

static json_t *put_object(json_t *object, const char *name)
{
    json_t *inner = json_object();
    return json_object_set_new(object, name, inner) == 0 ? inner : NULL;
}

/* Returns their sum. */
static uint64_t put_reasons(json_t *object, const char *name, const uint64_t counts[REASON_COUNT])
{
    json_t *reasons = put_object(object, name);
    uint64_t sum = 0;
    for (unsigned reason = 0; reason < REASON_COUNT; reason++) {
        if (counts[reason] > 0)
            put_count(reasons, reason_name(reason), counts[reason]);
        sum += counts[reason];
    }
    return sum;
}

static void put_stage_means(json_t *object, const zone_stats_t *zones, unsigned count)
{
    json_t *stages = put_object(object, "stage_ms");
    for (unsigned phase = 0; phase < PHASE_COUNT; phase++) {
        double sum_ns = 0;
        for (unsigned zone = 0; zone < count; zone++)
            sum_ns += (double)zones[zone].phase_ns[phase];
        put_ms(stages, phase_name(phase), sum_ns / MAX(count, 1));
    }
}

static json_t *describe_zone(const cluster_stats_t *stats, unsigned number)
{
    const zone_stats_t *zone = &stats->engine.zones[number];
    json_t *object = json_object();
    put_count(object, "zone", number);
    put_count(object, "pid", (uint64_t)zone->pid);
    json_t *bounds = put_object(object, "bounds");
    put_real(bounds, "min_x", zone->min_x / 100.0);
    put_real(bounds, "min_y", zone->min_y / 100.0);
    put_real(bounds, "max_x", zone->max_x / 100.0);
    put_real(bounds, "max_y", zone->max_y / 100.0);
    put_id(bounds, "min_instance", zone->min_instance);
    put_id(bounds, "max_instance", zone->max_instance);
    put_count(object, "entities", zone->entities);
    put_count(object, "in_combat", zone->in_combat);
    put_count(object, "fighting", zone->fighting);
    put_real(object, "busy", tick_stats_busy_share(stats->ticks, &stats->engine, number, stats->now_ns));
    put_ms(object, "busy_cpu_ms", (double)zone->busy_ns);
    put_count(object, "handoffs_out", zone->handoffs_out);
    put_count(object, "messages_out", zone->messages_out);
    put_stage_means(object, zone, 1);
    return object;
}

static void put_clock(json_t *root, const cluster_stats_t *stats)
{
    json_object_set_new(root, "stepped", json_boolean(stats->stepped));
    put_real(root, "uptime_seconds", (double)stats->uptime_ns / 1e9);
    put_count(root, "tick", stats->next_tick);
    put_real(root, "tick_length_ms", (double)stats->tick_us / 1e3);
    tick_times_t times = tick_stats_recent_times(stats->ticks);
    json_t *tick_ms = put_object(root, "tick_ms");
    put_ms(tick_ms, "p50", (double)times.p50_ns);
    put_ms(tick_ms, "p99", (double)times.p99_ns);
    put_ms(tick_ms, "max", (double)times.max_ns);
    put_count(root, "late_ticks", stats->ticks->late_ticks);
    put_ms(root, "behind_ms", (double)stats->behind_ns);
}

static void put_traffic(json_t *root, const cluster_stats_t *stats)
{
    const clients_stats_t *clients = &stats->clients;
    put_count(root, "clients", clients->sessions);
    json_t *queue = put_object(root, "queue");
    put_count(queue, "batches", clients->queue.batches);
    put_count(queue, "commands", clients->queue.commands);
    put_count(queue, "bytes", clients->queue.bytes);
    put_count(queue, "questions", clients->questions);
    put_count(root, "batches", stats->ticks->batches);
    put_count(root, "commands", stats->ticks->commands);
    put_count(root, "events", stats->ticks->events);
    put_count(root, "refused", put_reasons(root, "refusals", stats->ticks->refusals));
    put_reasons(root, "request_refusals", clients->refusals);
    put_count(root, "gaps", clients->gaps);
    put_count(root, "history_bytes", clients->history_bytes);
    put_count(root, "areas", clients->areas);
    put_count(root, "leases", clients->leases);
    put_count(root, "leases_away", clients->leases_away);
    put_count(root, "expired_leases", clients->expired_leases);
}

static void put_store(json_t *root, const store_stats_t *store)
{
    json_t *data = put_object(root, "data");
    put_count(data, "journal_bytes", store->journal_bytes);
    put_count(data, "snapshots", store->snapshots);
    put_count(data, "failed_snapshots", store->failed_snapshots);
    put_count(data, "snapshot_tick", store->snapshot_tick);
    put_count(data, "snapshot_bytes", store->snapshot_bytes);
}

static void put_lag(json_t *object, const cluster_stats_t *stats, tick_t next_tick)
{
    put_count(object, "lag_ticks", stats_lag(stats, next_tick));
    put_real(object, "lag_ms", (double)stats_lag(stats, next_tick) * (double)stats->tick_us / 1e3);
}

static void put_standing(json_t *root, const cluster_stats_t *stats)
{
    json_object_set_new(root, "role", json_string(stats->leads ? "leader" : "standby"));
    put_lag(root, stats, stats->next_tick);
    json_object_set_new(root, "waiting", stats->waiting.text[0] ? json_string(stats->waiting.text) : json_null());
    json_t *standbys = json_array();
    for (const standby_t *standby = stats->standbys; standby < stats->standbys + stats->standby_count; standby++) {
        json_t *object = json_pack("{s:s,s:s}", "name", standby->name, "version", standby->version);
        put_count(object, "tick", standby->next_tick);
        put_lag(object, stats, standby->next_tick);
        json_array_append_new(standbys, object);
    }
    json_object_set_new(root, "standbys", standbys);
}

void stats_write_json(const cluster_stats_t *stats, FILE *out)
{
    const engine_stats_t *engine = &stats->engine;
    json_t *root = json_object();
    json_object_set_new(root, "version", json_string(AGRO_VERSION));
    put_id(root, "world_id", stats->world_id);
    put_count(root, "pid", (uint64_t)stats->pid);
    json_object_set_new(root, "listen", stats->listen[0] ? json_string(stats->listen) : json_null());
    json_object_set_new(root, "world_file", json_pack("s?", stats->world_file));
    put_standing(root, stats);
    put_clock(root, stats);
    put_count(root, "entities", engine->entities);
    put_count(root, "in_combat", engine->in_combat);
    put_count(root, "fighting", engine->fighting);
    put_traffic(root, stats);
    put_count(root, "recoveries", engine->recoveries);
    put_count(root, "poisoned_ticks", engine->poisoned_ticks);
    put_count(root, "shared_memory_bytes", engine->shared_bytes);
    put_count(root, "spilled_bytes", engine->spilled_bytes);
    put_store(root, &stats->store);
    put_ms(root, "tick_thread_cpu_ms", (double)stats->tick_thread_cpu_ns);
    put_ms(root, "critical_path_ms", (double)engine->critical_path_ns);
    put_stage_means(root, engine->zones, engine->zone_count);
    put_count(root, "workers", engine->zone_count);
    json_t *zones = json_array();
    for (unsigned zone = 0; zone < engine->zone_count; zone++)
        json_array_append_new(zones, describe_zone(stats, zone));
    json_object_set_new(root, "zones", zones);

    json_dumpf(root, out, JSON_COMPACT | JSON_REAL_PRECISION(15));
    fputc('\n', out);
    json_decref(root);
}
