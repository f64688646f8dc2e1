/* Puts the coordinator's parts together, and runs its loop: a tick when one is due, then chores, then the sockets. */
#ifndef COORDINATOR_CLUSTER_H
#define COORDINATOR_CLUSTER_H

#include "coordinator/clients/endpoint.h"
#include "coordinator/options.h"

/* Paths are absolute. */
typedef struct {
    const run_options_t *options;
    const char *run_dir, *world_path, *data_dir;
    worldfile_t *world; /* its spawns are freed once they are no longer needed */
    endpoint_config_t endpoint;
    int signal_fd; /* a signalfd for SIGINT, SIGTERM and SIGHUP */
} cluster_config_t;

/* Runs until it is told to stop, or fails and logs why. The working directory must be the locked run folder. */
bool cluster_run(const cluster_config_t *config);

#endif
