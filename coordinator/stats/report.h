/* A cluster's figures at one moment, and the stats socket's answers, which show them. */
#ifndef COORDINATOR_STATS_REPORT_H
#define COORDINATOR_STATS_REPORT_H

#include "coordinator/clients/clients.h"
#include "coordinator/stats/tally.h"

#include <stdio.h>

typedef struct {
    uint64_t world_id;
    int pid;
    const char *listen; /* "" without TCP */
    bool stepped;
    tick_t next_tick;
    int64_t tick_us;
    int64_t now_ns, uptime_ns, behind_ns, tick_thread_cpu_ns;
    const tally_t *tally;
    engine_stats_t engine;
    clients_stats_t clients;
    store_stats_t store;
} report_t;

/* Answers one line, given without its newline, whatever bytes it holds. The caller frees the text. */
char *report_answer(const report_t *report, const char *line, size_t line_bytes, size_t *answer_bytes);

void report_write_json(const report_t *report, FILE *out);
void report_write_metrics(const report_t *report, FILE *out);

const char *phase_name(phase_t phase);

#endif
