/* While clients watch areas: sorts a tick's events by the set of areas that they go to, so that the coordinator has
 * only to choose among pieces of frames. Each event is still packed once, however many areas hold it. */
#ifndef ZONEWORKER_SIEVE_H
#define ZONEWORKER_SIEVE_H

#include "zoneworker/index/area_index.h"
#include "zoneworker/outbox.h"
#include "zoneworker/step/step.h"

/* Before a tick's first stage. */
void sieve_begin(area_index_t *index, step_t *step);

/* After its last, if the input has areas: empties the zone's events into the outbox, and adds `entered` and `left`. */
void sieve_hand_in(const area_index_t *index, step_t *step, outbox_t *outbox);

#endif
