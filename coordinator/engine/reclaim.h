/* Giving back what the coordinator has stopped using, and waking workers that have something to give back. */
#ifndef COORDINATOR_ENGINE_RECLAIM_H
#define COORDINATOR_ENGINE_RECLAIM_H

#include "coordinator/engine/state.h"

/* Does one tick's share. The last tick's outcome does not last through this. */
void reclaim_before_tick(engine_t *engine);

#endif
