/* Puts the coordinator's parts together: it starts, perhaps as a standby, leads, and then stops or hands over. */
#ifndef COORDINATOR_CLUSTER_H
#define COORDINATOR_CLUSTER_H

#include "coordinator/cluster_config.h"

/* Runs until it is told to stop or has handed over, or fails and logs why. */
bool cluster_run(const cluster_config_t *config);

#endif
