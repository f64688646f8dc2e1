/* Frees the private buffers that one huge tick has grown, such as the one that spawns the world. */
#ifndef ZONEWORKER_TRIM_H
#define ZONEWORKER_TRIM_H

#include "zoneworker/worker.h"

/* Before each transaction, while the report of the last order still stands. */
void trim_buffers(worker_t *worker);

/* Whether it needs the next tick to run. */
bool trim_is_pending(const worker_t *worker);

#endif
