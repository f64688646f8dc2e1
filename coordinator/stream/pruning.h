/* Removes the messages that a stream no longer needs. */
#ifndef COORDINATOR_STREAM_PRUNING_H
#define COORDINATOR_STREAM_PRUNING_H

#include "coordinator/stream/link.h"

/* Removes those before this one, oldest first. It logs a failure, and leaves the rest for the next call. Once the
 * link's waits have a limit, as in a cluster that is stopping, it takes a second at most. */
void stream_prune(link_t *link, uint64_t first_kept);

#endif
