/* When a table holds too much more than it uses, and how fast that is given back. */
#ifndef COMMON_SHM_WASTE_H
#define COMMON_SHM_WASTE_H

#include "common/shm/segment.h"

/* Debug builds reclaim at once and at any size, so that small tests meet it all the time. */
#ifdef AGRO_DEBUG
enum { WASTE_SLACK_BYTES = 0, WASTE_PATIENCE_TICKS = 2 };
#else
enum { WASTE_SLACK_BYTES = 128 << 10, WASTE_PATIENCE_TICKS = 24 };
#endif

/* Only ticks that run can trim a worker's buffers, so one larger than this keeps the workers awake. */
enum { IDLE_BUFFER_BYTES = 256 << 10 };

/* Of one table. A zeroed one has no waste. */
typedef struct {
    unsigned ticks; /* in a row with too much waste */
} waste_t;

/* Notes, once a tick, that `used_bytes` lie scattered over the segment's first `end_bytes`. */
void waste_note(waste_t *waste, const segment_t *segment, size_t used_bytes, size_t end_bytes);

/* The waste has lasted. This stays true until the owner, having given it back, zeroes the waste_t. */
static inline bool waste_is_due(const waste_t *waste)
{
    return waste->ticks >= WASTE_PATIENCE_TICKS;
}

/* Gives back one tick's share of what lies beyond `end_bytes`. Returns whether that was all. */
bool waste_give_back(segment_t *segment, size_t end_bytes);

#endif
