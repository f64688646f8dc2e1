/* The coordinator's loop: keeps the clock, runs each tick from input to commit, and serves the sockets in between. */
#ifndef COORDINATOR_CLUSTER_H
#define COORDINATOR_CLUSTER_H

#include "coordinator/clients/gate.h"
#include "coordinator/options.h"

/* Paths are absolute. */
typedef struct {
    const run_options_t *options;
    const char *run_dir, *world_path, *data_dir;
    worldfile_t *world; /* its spawns are freed once they are no longer needed */
    gate_config_t gate;
    int signal_fd; /* a signalfd for SIGINT, SIGTERM and SIGHUP */
} cluster_config_t;

/* Runs until it is told to stop, or fails and logs why. The working directory must be the locked run folder. */
bool cluster_run(const cluster_config_t *config);

#endif
