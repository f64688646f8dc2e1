/* Handoffs: an entity that is well past its zone's edge travels whole to the zone that it is in. */
#ifndef ZONEWORKER_HANDOFF_H
#define ZONEWORKER_HANDOFF_H

#include "zoneworker/worker.h"

/* Sends away those who are leaving, and takes in those who come. It ends a transaction. */
void handoff_run(worker_t *worker, bool hurry);

#endif
