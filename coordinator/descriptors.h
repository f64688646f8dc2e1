/* Shares out the descriptors that `ulimit -n` allows, so that no number of connections takes one that the cluster
 * needs. */
#ifndef COORDINATOR_DESCRIPTORS_H
#define COORDINATOR_DESCRIPTORS_H

#include <stdbool.h>

typedef struct {
    unsigned limit;
    unsigned workers;           /* the most that a resize may ask for */
    unsigned stats_connections; /* at a time */
    unsigned connections;       /* of clients; they get the highest numbers */
    unsigned tcp_connections;   /* among those: fewer, so that an operator can always get in by the run folder */
} descriptor_shares_t;

/* Before the process opens any of its own. Raises the soft limit as far as is useful. Returns false, having logged the
 * least limit that would do, if there are too few for that many workers. */
bool descriptors_share_out(unsigned workers, descriptor_shares_t *shares);

#endif
