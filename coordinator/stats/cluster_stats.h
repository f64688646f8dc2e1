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
    bool leads;
    tick_t leader_tick;   /* the leader's next_tick, as far as it is known */
    wait_cause_t waiting; /* why the world stands still for its store */
    standby_t standbys[STANDBYS_LISTED_MAX];
    size_t standby_count;
} cluster_stats_t;

/* How far a cluster whose next tick is that one is behind the leader. */
static inline tick_t stats_lag(const cluster_stats_t *stats, tick_t next_tick)
{
    return stats->leader_tick - MIN(next_tick, stats->leader_tick);
}

const char *phase_name(phase_t phase);

#endif
