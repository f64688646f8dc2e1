/* A leader's loop: a tick when one is due, then chores, then the sockets. */
#ifndef COORDINATOR_CLUSTER_LOOP_H
#define COORDINATOR_CLUSTER_LOOP_H

#include "coordinator/cluster_state.h"

/* Until it has handed over, has failed and logged why, or is to stop as the leader. Told to stop, it hands over if it
 * can. */
handed_t cluster_loop(cluster_t *cluster);

#endif
