/* What a cluster is started with. */
#ifndef COORDINATOR_CLUSTER_CONFIG_H
#define COORDINATOR_CLUSTER_CONFIG_H

#include "coordinator/clients/endpoint.h"
#include "coordinator/descriptors.h"
#include "coordinator/options.h"
#include "coordinator/run_folder.h"

/* Paths are absolute. */
typedef struct {
    const run_options_t *options;
    run_folder_t *run_folder; /* taken; or with options->standby, visited */
    descriptor_shares_t descriptors;
    const char *world_path;
    const char *data_dir; /* NULL if there is none, or the world is in a stream */
    worldfile_t *world;   /* its spawns are freed once they are no longer needed */
    endpoint_config_t endpoint;
    int signal_fd; /* a signalfd for SIGINT, SIGTERM and SIGHUP */
} cluster_config_t;

#endif
