#include "tools/bots/results.h"

#include "common/base/units.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdbool.h>
#include <string.h>

void results_free(results_t *results)
{
    for (size_t i = 0; i < results->tallies.count; i++)
        free(results->tallies.at[i].name);
    VEC_FREE(&results->tallies);
}

void results_add_latency(results_t *results, int64_t latency_us, uint64_t commands)
{
    int64_t leading = MAX(latency_us, 0), shift = 0;
    for (; leading >= 128; leading >>= 1)
        shift++;
    results->latencies[shift * 64 + leading] += commands;
    results->longest_latency_us = MAX(results->longest_latency_us, latency_us);
}

static int64_t bucket_top_us(int64_t bucket)
{
    int64_t shift = MAX(bucket / 64 - 1, 0), leading = bucket - shift * 64;
    return (leading << shift) + ((INT64_C(1) << shift) - 1);
}

int64_t results_latency_us(const results_t *results, unsigned percent)
{
    uint64_t total = 0, passed = 0;
    for (int i = 0; i < LATENCY_BUCKETS; i++)
        total += results->latencies[i];
    for (int i = 0; total && i < LATENCY_BUCKETS; i++) {
        passed += results->latencies[i];
        if (passed * 100 >= total * percent)
            return MIN(bucket_top_us(i), results->longest_latency_us);
    }
    return 0;
}

void results_add_refusals(results_t *results, unsigned reason, uint64_t commands)
{
    results->refusals[reason < REASON_COUNT ? reason : REASON_NONE] += commands;
}

uint64_t results_refused(const results_t *results)
{
    uint64_t total = 0;
    for (unsigned reason = 0; reason < REASON_COUNT; reason++)
        total += results->refusals[reason];
    return total;
}

/* Where the tally of that name is, or belongs. */
static size_t tally_index(const results_t *results, const char *name, bool *exists)
{
    size_t low = 0, high = results->tallies.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(results->tallies.at[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *exists = low < results->tallies.count && strcmp(results->tallies.at[low].name, name) == 0;
    return low;
}

void results_add_tally(results_t *results, const char *name, double amount)
{
    bool exists;
    size_t index = tally_index(results, name, &exists);
    if (!exists) {
        size_t later = results->tallies.count - index, bytes = strlen(name) + 1;
        (void)VEC_ADD(&results->tallies);
        script_tally_t *tally = &results->tallies.at[index];
        memmove(tally + 1, tally, later * sizeof *tally);
        *tally = (script_tally_t){memcpy(must_calloc(bytes, 1), name, bytes), 0};
    }
    results->tallies.at[index].total += amount;
}

double results_tally(const results_t *results, const char *name)
{
    bool exists;
    size_t index = tally_index(results, name, &exists);
    return exists ? results->tallies.at[index].total : 0;
}

static double seconds(int64_t us)
{
    return (double)us / (double)SECOND_US;
}

static double commands_per_second(const results_t *results)
{
    return (double)results->commands / seconds(MAX(results->wall_us, 1));
}

static double latency_ms(const results_t *results, unsigned percent)
{
    return (double)results_latency_us(results, percent) / 1000;
}

static const char *refusal_name(unsigned reason)
{
    return reason == REASON_NONE ? "unknown" : reason_name(reason);
}

void results_print(const results_t *results, FILE *out)
{
    fprintf(out, "bots      %u, for %.2f s of world time in %.2f s, using %.2f s of CPU\n", results->bots,
            seconds(results->world_us), seconds(results->wall_us), seconds(results->cpu_us));
    fprintf(out, "commands  %" PRIu64 ", %.0f a second\n", results->commands, commands_per_second(results));
    fprintf(out, "events    %" PRIu64 "\n", results->events);
    fprintf(out, "latency   p50 %.1f ms, p90 %.1f ms, p99 %.1f ms, max %.1f ms, from intended send time to commit\n",
            latency_ms(results, 50), latency_ms(results, 90), latency_ms(results, 99), latency_ms(results, 100));
    fprintf(out, "refused   %" PRIu64 "\n", results_refused(results));
    for (unsigned reason = 0; reason < REASON_COUNT; reason++)
        if (results->refusals[reason])
            fprintf(out, "  %s: %" PRIu64 "\n", refusal_name(reason), results->refusals[reason]);
    if (results->tallies.count)
        fputs("tallies\n", out);
    for (size_t i = 0; i < results->tallies.count; i++)
        fprintf(out, "  %s: %.15g\n", results->tallies.at[i].name, results->tallies.at[i].total);
}

void results_print_json(const results_t *results, FILE *out)
{
    json_t *refusals = json_object(), *tallies = json_object();
    for (unsigned reason = 0; reason < REASON_COUNT; reason++)
        if (results->refusals[reason])
            json_object_set_new(refusals, refusal_name(reason), json_integer((json_int_t)results->refusals[reason]));
    for (size_t i = 0; i < results->tallies.count; i++) {
        double total = results->tallies.at[i].total;
        bool whole = total > -1e15 && total < 1e15 && total == (double)(json_int_t)total;
        json_object_set_new(tallies, results->tallies.at[i].name,
                            whole ? json_integer((json_int_t)total) : json_real(total));
    }
    json_t *latency = json_pack("{sf sf sf sf}", "p50", latency_ms(results, 50), "p90", latency_ms(results, 90), "p99",
                                latency_ms(results, 99), "max", latency_ms(results, 100));
    json_t *all = json_pack("{sI sf sf sf sI sf sI so sI so so}", "bots", (json_int_t)results->bots, "world_seconds",
                            seconds(results->world_us), "wall_seconds", seconds(results->wall_us), "cpu_seconds",
                            seconds(results->cpu_us), "commands", (json_int_t)results->commands, "commands_per_second",
                            commands_per_second(results), "events", (json_int_t)results->events, "latency_ms", latency,
                            "refused", (json_int_t)results_refused(results), "refusals", refusals, "tallies", tallies);
    json_dumpf(all, out, JSON_COMPACT | JSON_REAL_PRECISION(9));
    fputc('\n', out);
    json_decref(all);
}
