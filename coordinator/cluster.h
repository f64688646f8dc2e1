/* Puts the coordinator's parts together, and runs its loop: a tick when one is due, then chores, then the sockets. */
#ifndef COORDINATOR_CLUSTER_H
#define COORDINATOR_CLUSTER_H

#include "coordinator/clients/endpoint.h"
#include "coordinator/descriptors.h"
#include "coordinator/options.h"
#include "coordinator/run_folder.h"

/* Paths are absolute. */
typedef struct {
    const run_options_t *options;
    run_folder_t *run_folder;
    descriptor_shares_t descriptors;
    const char *world_path, *data_dir;
    worldfile_t *world; /* its spawns are freed once they are no longer needed */
    endpoint_config_t endpoint;
    int signal_fd; /* a signalfd for SIGINT, SIGTERM and SIGHUP */
} cluster_config_t;

/* Runs until it is told to stop, or fails and logs why. */
bool cluster_run(const cluster_config_t *config);

#endif
