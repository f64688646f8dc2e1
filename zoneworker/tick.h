/* One tick in one worker: the stages, and the rounds and barriers in which all zones settle each. */
#ifndef ZONEWORKER_TICK_H
#define ZONEWORKER_TICK_H

#include "zoneworker/worker.h"

void tick_run(worker_t *worker);

#endif
