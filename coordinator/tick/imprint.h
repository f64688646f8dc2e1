/* What tells a batch that is sent again from another with the same name and number. */
#ifndef COORDINATOR_TICK_IMPRINT_H
#define COORDINATOR_TICK_IMPRINT_H

#include "common/base/units.h"
#include "coordinator/tick/tick.h"

/* A zeroed one matches no batch. */
typedef struct {
    uint64_t hash;    /* of its commands and its client's sender_id */
    tick_t from_tick; /* where the events of its session began; 0 says nothing */
} imprint_t;

/* `sender_id` is from the Hello, and may be 0. */
imprint_t imprint_of(frame_t commands, uint32_t count, uint64_t sender_id, tick_t from_tick);

bool imprint_is_repeat(imprint_t original, imprint_t later);

#endif
