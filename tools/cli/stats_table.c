#include "tools/cli/stats_table.h"

#include "common/base/complain.h"
#include "common/base/units.h"
#include "common/base/utf8.h"

#include <string.h>

enum { RANGE_BYTES = 48 };

static double number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static const char *string(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void print_counts(FILE *out, const char *label, json_t *counts)
{
    const char *reason;
    json_t *count;
    const char *gap = "";
    fprintf(out, "%-11s%s", label, json_object_size(counts) ? "" : "none");
    json_object_foreach(counts, reason, count)
    {
        fprintf(out, "%s%.0f ", gap, json_number_value(count));
        utf8_print_escaped(out, reason);
        gap = ", ";
    }
    fputc('\n', out);
}

/* An end that is the world's own is left open. */
static const char *axis_range(char text[RANGE_BYTES], double min, double max)
{
    const double edge = POSITION_MAX / 100.0;
    int length = min > -edge ? snprintf(text, RANGE_BYTES / 2, "%.0f", min) : 0;
    length = MIN(length, RANGE_BYTES / 2);
    snprintf(text + length, RANGE_BYTES / 2, max < edge ? "..%.0f" : "..", max);
    return strcmp(text, "..") == 0 ? "all" : text;
}

static const char *instance_range(char text[RANGE_BYTES], const json_t *bounds)
{
    const char *max = string(bounds, "max_instance");
    snprintf(text, RANGE_BYTES, "%.20s..%.20s", string(bounds, "min_instance"),
             strcmp(max, "18446744073709551615") == 0 ? "" : max);
    return strcmp(text, "0..") == 0 ? "all" : text;
}

static void print_zones(FILE *out, const json_t *zones)
{
    fprintf(out, "\n%4s %8s %9s %9s %5s %12s %12s  %-14s %-14s %s\n", "zone", "pid", "entities", "in combat", "busy",
            "handoffs out", "messages out", "x", "y", "instances");
    for (size_t i = 0; i < json_array_size(zones); i++) {
        const json_t *zone = json_array_get(zones, i);
        const json_t *bounds = json_object_get(zone, "bounds");
        char x[RANGE_BYTES];
        char y[RANGE_BYTES];
        char instances[RANGE_BYTES];
        fprintf(out, "%4zu %8.0f %9.0f %9.0f %4.0f%% %12.0f %12.0f  %-14s %-14s %s\n", i, number(zone, "pid"),
                number(zone, "entities"), number(zone, "in_combat"), number(zone, "busy") * 100,
                number(zone, "handoffs_out"), number(zone, "messages_out"),
                axis_range(x, number(bounds, "min_x"), number(bounds, "max_x")),
                axis_range(y, number(bounds, "min_y"), number(bounds, "max_y")), instance_range(instances, bounds));
    }
}

/* A leader with no standby needs no line. */
static void print_standing(FILE *out, const json_t *stats)
{
    const json_t *standbys = json_object_get(stats, "standbys");
    if (strcmp(string(stats, "role"), "standby") == 0)
        fprintf(out, "role       standby, %.0f ticks (%.0f ms) behind the leader\n", number(stats, "lag_ticks"),
                number(stats, "lag_ms"));
    else if (json_array_size(standbys))
        fputs("role       leader\n", out);
    for (size_t i = 0; i < json_array_size(standbys); i++) {
        const json_t *standby = json_array_get(standbys, i);
        fprintf(out, "standby    %s, agro %s, %.0f ticks (%.0f ms) behind\n", string(standby, "name"),
                string(standby, "version"), number(standby, "lag_ticks"), number(standby, "lag_ms"));
    }
    if (*string(stats, "waiting")) {
        fputs("waiting    ", out);
        utf8_print_escaped(out, string(stats, "waiting"));
        fputc('\n', out);
    }
}

static void print_table(FILE *out, json_t *stats)
{
    const json_t *tick_ms = json_object_get(stats, "tick_ms");
    print_standing(out, stats);
    fprintf(out, "tick       %.0f, at %.2f s of world time%s\n", number(stats, "tick"),
            number(stats, "tick") * number(stats, "tick_length_ms") / 1000,
            json_is_true(json_object_get(stats, "stepped")) ? ", stepped" : "");
    fprintf(out, "tick time  p50 %.2f ms, p99 %.2f ms, max %.2f ms; %.0f late, %.0f ms behind\n",
            number(tick_ms, "p50"), number(tick_ms, "p99"), number(tick_ms, "max"), number(stats, "late_ticks"),
            number(stats, "behind_ms"));
    fprintf(out, "entities   %.0f; %.0f in combat, %.0f of them NPCs\n", number(stats, "entities"),
            number(stats, "in_combat"), number(stats, "fighting"));
    fprintf(out, "commands   %.0f in %.0f batches; %.0f waiting\n", number(stats, "commands"), number(stats, "batches"),
            number(json_object_get(stats, "queue"), "commands"));
    print_counts(out, "refused", json_object_get(stats, "refusals"));
    if (json_object_size(json_object_get(stats, "request_refusals")))
        print_counts(out, "rejected", json_object_get(stats, "request_refusals"));
    fprintf(out, "events     %.0f\n", number(stats, "events"));
    fprintf(out, "clients    %.0f; %.0f gaps in their events\n", number(stats, "clients"), number(stats, "gaps"));
    if (number(stats, "leases") > 0 || number(stats, "expired_leases") > 0)
        fprintf(out, "leases     %.0f, of which %.0f away; %.0f have run out\n", number(stats, "leases"),
                number(stats, "leases_away"), number(stats, "expired_leases"));
    fprintf(out, "memory     %.1f MiB shared\n", number(stats, "shared_memory_bytes") / (1 << 20));
    fprintf(out, "recoveries %.0f\n", number(stats, "recoveries"));
    print_zones(out, json_object_get(stats, "zones"));
}

int stats_table_show(const char *dir, stats_source_t source, const char *before)
{
    agro_error_t error;
    json_t *stats = stats_query_of(dir, source, &error);
    fputs(before, stdout);
    if (!stats)
        return complain(EXIT_FAILURE, "%s", error.message);
    print_table(stdout, stats);
    json_decref(stats);
    return EXIT_SUCCESS;
}
