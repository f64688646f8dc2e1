/* From a cluster's start to its first live tick: it plays the stored world, and as a standby goes on playing the
 * leader's ticks until it can lead. */
#ifndef COORDINATOR_CLUSTER_START_H
#define COORDINATOR_CLUSTER_START_H

#include "coordinator/cluster_state.h"

/* False, having logged why, if it fails; or if it was told to stop before it led. */
bool cluster_start(cluster_t *cluster);

#endif
