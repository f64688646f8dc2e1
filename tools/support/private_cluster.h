/* A cluster of real processes in a temporary run folder, which ends with the process that started it. */
#ifndef TOOLS_SUPPORT_PRIVATE_CLUSTER_H
#define TOOLS_SUPPORT_PRIVATE_CLUSTER_H

#include "common/base/lifeline.h"
#include "common/files/worldfile.h"

typedef struct {
    const char *programs; /* the folder that holds agro-coordinator; NULL for this program's own */
    const char *world;    /* NULL for the built-in settings */
    unsigned workers;     /* 0 for one per core */
    bool stepped, shuffle_zones;
    uint64_t shuffle_seed;
    const override_t *overrides;
    size_t override_count;
    const char *replay;       /* a data folder, or NULL */
    const char *const *extra; /* more arguments for the coordinator, ending with NULL; or NULL */
} private_cluster_config_t;

typedef lifeline_t private_cluster_t;

/* Returns 0 once the cluster is ready. Otherwise the cause is on standard error, nothing is left to stop, and the
 * result is an exit status: 2 for a bad file or option, else 1. The cluster ignores the terminal's Ctrl-C. */
int private_cluster_start(const private_cluster_config_t *config, private_cluster_t *cluster);

/* Stops it, waits, and removes its folder. Returns 0 if it ended cleanly, else 1. */
int private_cluster_stop(private_cluster_t *cluster);

#endif
