/* Giving back the rows and pool that a zone has stopped using. A tick moves a share of those in use towards the start,
 * inside its transaction, and the next tick cuts off the end that this has emptied. */
#ifndef ZONEWORKER_STEP_COMPACT_H
#define ZONEWORKER_STEP_COMPACT_H

#include "common/shm/waste.h"
#include "zoneworker/step/step.h"

/* A zeroed one is ready. */
typedef struct {
    waste_t rows, pool;
    row_t next_owner; /* the blocks of the rows below this have been moved */
} compactor_t;

/* As a tick's last change. It never runs out of memory: it then moves less. */
void compact_move(compactor_t *compactor, step_t *step);

/* Before a tick's first change, when the moves can no longer be undone. */
void compact_shrink(compactor_t *compactor, step_t *step);

/* Whether it needs the next tick to run. */
static inline bool compact_is_pending(const compactor_t *compactor)
{
    return compactor->rows.ticks || compactor->pool.ticks;
}

#endif
