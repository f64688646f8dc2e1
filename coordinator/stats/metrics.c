#include "coordinator/stats/metrics.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

static double seconds(double ns)
{
    return ns / 1e9;
}

/* By Prometheus's convention, a counter is what ends in _total. */
static void declare(FILE *out, const char *name, const char *help)
{
    const char *last_word = strrchr(name, '_');
    const char *type = last_word && strcmp(last_word, "_total") == 0 ? "counter" : "gauge";
    fprintf(out, "# HELP agro_%s %s\n# TYPE agro_%s %s\n", name, help, name, type);
}

static void write_count(FILE *out, const char *name, uint64_t count, const char *help)
{
    declare(out, name, help);
    fprintf(out, "agro_%s %" PRIu64 "\n", name, count);
}

static void write_time(FILE *out, const char *name, int64_t ns, const char *help)
{
    declare(out, name, help);
    fprintf(out, "agro_%s %.6f\n", name, seconds((double)ns));
}

/* The reasons before unknown_id explain events, and only three of them also refuse. */
static bool can_refuse(unsigned reason)
{
    return reason >= REASON_UNKNOWN_ID || reason == REASON_DEAD || reason == REASON_HOMING ||
           reason == REASON_SANCTUARY;
}

/* Zeros too: Prometheus sees no rise in a series that first appears above 0. */
static void write_reasons(FILE *out, const char *name, const uint64_t counts[REASON_COUNT], const char *help)
{
    declare(out, name, help);
    for (unsigned reason = 0; reason < REASON_COUNT; reason++)
        if (can_refuse(reason) || counts[reason] > 0)
            fprintf(out, "agro_%s{reason=\"%s\"} %" PRIu64 "\n", name, reason_name(reason), counts[reason]);
}

static void write_ticks(FILE *out, const cluster_stats_t *stats)
{
    const tick_stats_t *ticks = stats->ticks;
    write_count(out, "ticks_total", stats->next_tick, "Ticks committed since the world began.");
    write_time(out, "tick_length_seconds", stats->tick_us * 1000, "World time per tick.");
    write_count(out, "late_ticks_total", ticks->late_ticks, "Ticks that committed after the next was due.");
    write_time(out, "behind_seconds", stats->behind_ns, "How long the next tick is overdue.");
    write_time(out, "tick_thread_cpu_seconds_total", stats->tick_thread_cpu_ns,
               "CPU time of the coordinator's tick thread.");
    write_time(out, "critical_path_seconds_total", (int64_t)stats->engine.critical_path_ns,
               "CPU time of each round's slowest worker.");

    fputs("# HELP agro_tick_duration_seconds Wall time from a tick's start to its commit.\n"
          "# TYPE agro_tick_duration_seconds histogram\n",
          out);
    uint64_t so_far = 0;
    for (size_t i = 0; i < TICK_BUCKETS; i++) {
        so_far += ticks->buckets[i];
        fprintf(out, "agro_tick_duration_seconds_bucket{le=\"%g\"} %" PRIu64 "\n", seconds((double)tick_bucket_ns[i]),
                so_far);
    }
    fprintf(out, "agro_tick_duration_seconds_bucket{le=\"+Inf\"} %" PRIu64 "\n", ticks->count);
    fprintf(out, "agro_tick_duration_seconds_sum %.6f\n", seconds((double)ticks->tick_total_ns));
    fprintf(out, "agro_tick_duration_seconds_count %" PRIu64 "\n", ticks->count);
}

static void write_world(FILE *out, const cluster_stats_t *stats)
{
    const engine_stats_t *engine = &stats->engine;
    write_count(out, "entities", engine->entities, "Players and NPCs.");
    write_count(out, "entities_in_combat", engine->in_combat, "Players and NPCs in combat.");
    write_count(out, "npcs_fighting", engine->fighting, "NPCs in combat.");
    write_count(out, "workers", engine->zone_count, "Zone workers.");
    write_count(out, "recoveries_total", engine->recoveries, "Rollbacks after a worker died or hung.");
    write_count(out, "poisoned_ticks_total", engine->poisoned_ticks, "Ticks that ran without their input.");
    write_count(out, "shared_memory_bytes", engine->shared_bytes, "Shared memory committed.");
    write_count(out, "spilled_bytes", engine->spilled_bytes, "Moved to disk for want of shared memory.");
    write_count(out, "journal_bytes_total", stats->store.journal_bytes, "Bytes written to the journal.");
    write_count(out, "snapshots_total", stats->store.snapshots, "Snapshots written.");
    write_count(out, "failed_snapshots_total", stats->store.failed_snapshots, "Snapshots that could not be written.");
    write_count(out, "snapshot_tick", stats->store.snapshot_tick, "The tick of the newest good snapshot.");
    write_count(out, "snapshot_bytes", stats->store.snapshot_bytes, "The size of the newest good snapshot.");
}

static void write_traffic(FILE *out, const cluster_stats_t *stats)
{
    const clients_stats_t *clients = &stats->clients;
    write_count(out, "clients", clients->sessions, "Open sessions.");
    write_count(out, "queued_batches", clients->queue.batches, "Batches that wait for a tick.");
    write_count(out, "queued_commands", clients->queue.commands, "Commands that wait for a tick.");
    write_count(out, "queued_bytes", clients->queue.bytes, "The size of the commands that wait for a tick.");
    write_count(out, "queued_questions", clients->questions, "Questions that wait for an answer.");
    write_count(out, "batches_total", stats->ticks->batches, "Batches of commands committed.");
    write_count(out, "commands_total", stats->ticks->commands, "Commands committed, refused ones included.");
    write_count(out, "events_total", stats->ticks->events, "Events committed.");
    write_reasons(out, "refused_commands_total", stats->ticks->refusals, "Single commands refused.");
    write_reasons(out, "refused_requests_total", clients->refusals, "Batches, questions, orders and messages refused.");
    write_count(out, "gaps_total", clients->gaps, "Times that a client was told of a gap in its events.");
    write_count(out, "history_bytes", clients->history_bytes, "Events held for clients that lag or resume.");
    write_count(out, "areas", clients->areas, "Areas by which events are sorted.");
    write_count(out, "leases", clients->leases, "Client names that have a lease.");
    write_count(out, "leases_away", clients->leases_away, "Those of them that have no session.");
    write_count(out, "expired_leases_total", clients->expired_leases, "Leases that ran out.");
}

static void write_standing(FILE *out, const cluster_stats_t *stats)
{
    write_count(out, "leader", stats->leads, "1 on the cluster that leads, and 0 on a standby.");
    write_time(out, "lag_seconds", stats_lag(stats, stats->next_tick) * stats->tick_us * 1000,
               "The world time by which this cluster is behind the leader.");
    write_count(out, "waiting", stats->waiting.text[0] != 0, "1 while the cluster waits for its stream.");
    write_count(out, "standbys", stats->standby_count, "Standbys that follow this cluster.");
    declare(out, "standby_lag_seconds", "The world time by which a standby is behind this cluster.");
    for (const standby_t *standby = stats->standbys; standby < stats->standbys + stats->standby_count; standby++)
        fprintf(out, "agro_standby_lag_seconds{standby=\"%s\",version=\"%s\"} %.6f\n", standby->name, standby->version,
                (double)stats_lag(stats, standby->next_tick) * (double)stats->tick_us / 1e6);
}

static const struct {
    const char *name;
    size_t offset; /* of a uint64_t in zone_stats_t */
    double scale;
    const char *help;
} zone_figures[] = {
    {"zone_entities", offsetof(zone_stats_t, entities), 1, "Players and NPCs that the zone owns."},
    {"zone_entities_in_combat", offsetof(zone_stats_t, in_combat), 1, "Those of them in combat."},
    {"zone_npcs_fighting", offsetof(zone_stats_t, fighting), 1, "Its NPCs in combat."},
    {"zone_handoffs_out_total", offsetof(zone_stats_t, handoffs_out), 1, "Entities sent to other zones."},
    {"zone_messages_out_total", offsetof(zone_stats_t, messages_out), 1, "Messages sent to other zones."},
    {"zone_busy_seconds_total", offsetof(zone_stats_t, busy_ns), 1e-9, "CPU time spent on ticks, waits left out."},
};

static void write_zones(FILE *out, const engine_stats_t *engine)
{
    for (size_t i = 0; i < COUNT_OF(zone_figures); i++) {
        declare(out, zone_figures[i].name, zone_figures[i].help);
        for (unsigned zone = 0; zone < engine->zone_count; zone++) {
            uint64_t value;
            memcpy(&value, (const char *)&engine->zones[zone] + zone_figures[i].offset, sizeof value);
            fprintf(out, "agro_%s{zone=\"%u\"} %.15g\n", zone_figures[i].name, zone,
                    (double)value * zone_figures[i].scale);
        }
    }
    declare(out, "zone_stage_seconds_total", "Wall time in each stage of the tick.");
    for (unsigned zone = 0; zone < engine->zone_count; zone++)
        for (unsigned phase = 0; phase < PHASE_COUNT; phase++)
            fprintf(out, "agro_zone_stage_seconds_total{zone=\"%u\",stage=\"%s\"} %.6f\n", zone, phase_name(phase),
                    seconds((double)engine->zones[zone].phase_ns[phase]));
}

void stats_write_metrics(const cluster_stats_t *stats, FILE *out)
{
    declare(out, "info", "The release and the world that is running.");
    fprintf(out, "agro_info{version=\"" AGRO_VERSION "\",world_id=\"%" PRIu64 "\"} 1\n", stats->world_id);
    write_time(out, "uptime_seconds", stats->uptime_ns, "Time since the cluster became ready.");
    write_standing(out, stats);
    write_ticks(out, stats);
    write_world(out, stats);
    write_traffic(out, stats);
    write_zones(out, &stats->engine);
}
