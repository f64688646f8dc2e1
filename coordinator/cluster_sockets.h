/* A cluster's sockets, which a standby and a leader have in turn, and the figures that it gives on them. */
#ifndef COORDINATOR_CLUSTER_SOCKETS_H
#define COORDINATOR_CLUSTER_SOCKETS_H

#include "coordinator/cluster_state.h"

/* These two log why they fail. A standby first takes the run folder, which the last leader may be slow to give up.
 * The second does nothing for a cluster that has it. */
bool cluster_open_sockets(cluster_t *cluster);
bool cluster_open_leaders_sockets(cluster_t *cluster);

/* Replies that are on their way get that long to leave. */
void cluster_close_sockets(cluster_t *cluster, int linger_ms);

/* Between ticks. Once a second it samples the load, and puts back what has been removed from the run folder. */
void cluster_tend_sockets(cluster_t *cluster);

#endif
