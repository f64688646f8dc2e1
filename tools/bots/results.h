/* What a run of bots counted, and its summary for people and for programs. */
#ifndef TOOLS_BOTS_RESULTS_H
#define TOOLS_BOTS_RESULTS_H

#include "common/base/vec.h"
#include "common/model/vocabulary.h"

#include <stdio.h>

/* Latencies are exact up to 128 microseconds, and to 1 part in 64 above. */
enum { LATENCY_BUCKETS = 64 * 58 };

typedef struct {
    char *name;
    double total;
} script_tally_t;

/* A zeroed one is empty. */
typedef struct {
    uint32_t bots;
    uint64_t commands; /* that were answered, refused ones too */
    uint64_t events;
    uint64_t refusals[REASON_COUNT]; /* REASON_NONE counts reasons from a later release */
    int64_t world_us, wall_us, cpu_us;
    uint64_t latencies[LATENCY_BUCKETS];
    int64_t longest_latency_us;
    VEC(script_tally_t) tallies; /* the script's own, by name */
} results_t;

void results_free(results_t *results);
void results_add_latency(results_t *results, int64_t latency_us, uint64_t commands);
void results_add_refusals(results_t *results, unsigned reason, uint64_t commands);
void results_add_tally(results_t *results, const char *name, double amount);

/* 0 for a name that was never counted. */
double results_tally(const results_t *results, const char *name);

/* The latency that `percent` of the commands did not exceed; 0 without any. */
int64_t results_latency_us(const results_t *results, unsigned percent);

uint64_t results_refused(const results_t *results);
void results_print(const results_t *results, FILE *out);
void results_print_json(const results_t *results, FILE *out);

#endif
