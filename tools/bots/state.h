/* The inside of a swarm, shared by its loop, its link to the cluster and the functions that scripts call. */
#ifndef TOOLS_BOTS_STATE_H
#define TOOLS_BOTS_STATE_H

#include "tools/bots/link.h"
#include "tools/bots/listeners.h"
#include "tools/bots/swarm.h"

struct swarm {
    const swarm_config_t *config;
    tasks_t tasks;
    link_t link;
    mirror_t mirror;
    listeners_t listeners;
    results_t results;
    findings_t findings; /* scratch for searches */
    int64_t start_ns;    /* on the monotonic clock */
    uint64_t start_tick;
    int64_t duration_us;
    int64_t now_us; /* since the start: the time for which the running task was due */
    uint64_t next_id, last_id;
    int run_folder_fd; /* locked by the run that has the lowest ids; or -1 */
    bool stopping, failed;
};

/* The time since the start, by the wall clock, or by ticks on a stepped cluster. */
int64_t swarm_clock_us(const swarm_t *swarm);

/* The same, always by the wall clock. */
int64_t swarm_wall_us(const swarm_t *swarm);

#endif
