/* Which units of a pool are free: a buddy allocator. A run of order n is 2^n units that start at a multiple of that.
 * Two free halves join, so what one size has freed serves any other. It touches no unit itself. */
#ifndef ZONEWORKER_STATE_BUDDY_H
#define ZONEWORKER_STATE_BUDDY_H

#include "common/base/freeset.h"

enum { BUDDY_ORDERS = 32 };

/* A zeroed one has nothing in use. */
typedef struct {
    freeset_t free[BUDDY_ORDERS]; /* of runs below `end`, each by its first unit >> its order */
    uint32_t stocked;             /* a bit for each order that has any */
    uint32_t end;                 /* just past the last unit in use */
    uint32_t used;                /* units */
} buddy_t;

/* Both give the first unit of a free run, which is beyond `end` only if there is no other. The first splits as little
 * as it can; the second is slower. */
size_t buddy_best_fit(const buddy_t *buddy, unsigned order);
size_t buddy_lowest_fit(const buddy_t *buddy, unsigned order);

/* Any run that is wholly free may be claimed, and any that is wholly in use released. */
void buddy_claim(buddy_t *buddy, uint32_t first, unsigned order);
void buddy_release(buddy_t *buddy, uint32_t first, unsigned order);

void buddy_free(buddy_t *buddy);

#endif
