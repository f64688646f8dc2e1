/* A cluster's figures at one moment. */
#ifndef COORDINATOR_STATS_CLUSTER_STATS_H
#define COORDINATOR_STATS_CLUSTER_STATS_H

#include "coordinator/clients/clients.h"
#include "coordinator/stats/tick_stats.h"
#include "coordinator/store/store.h"

typedef struct {
    uint64_t world_id;
    int pid;
    const char *listen;     /* "" without TCP */
    const char *world_file; /* an absolute path, or NULL */
    bool stepped;
    tick_t next_tick;
    int64_t tick_us;
    int64_t now_ns, uptime_ns, behind_ns, tick_thread_cpu_ns;
    const tick_stats_t *ticks;
    engine_stats_t engine;
    clients_stats_t clients;
    store_stats_t store;
} cluster_stats_t;

const char *phase_name(phase_t phase);

#endif
