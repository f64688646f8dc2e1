/* A timer wheel: it wakes each row no later than asked. It may wake one early, so waking must be harmless. */
#ifndef ZONEWORKER_INDEX_WHEEL_H
#define ZONEWORKER_INDEX_WHEEL_H

#include "common/base/units.h"
#include "zoneworker/state/rowset.h"

enum { WHEEL_TICKS = 1024, WHEEL_NO_BUCKET = WHEEL_TICKS };

typedef struct {
    rows_t buckets[WHEEL_TICKS];
    VEC(uint16_t) due; /* by row: the bucket of its earliest timer, or WHEEL_NO_BUCKET */
} wheel_t;

void wheel_fit(wheel_t *wheel, size_t rows);
/* No row from `rows` on may have a timer. */
void wheel_shrink(wheel_t *wheel, size_t rows);
void wheel_free(wheel_t *wheel);

/* Whether wheel_set would have anything to do. It has no branch. */
static inline bool wheel_would_set(const wheel_t *wheel, row_t row, tick_t now, tick_t due)
{
    tick_t wait = (wheel->due.at[row] - now) % WHEEL_TICKS | (wheel->due.at[row] & WHEEL_NO_BUCKET);
    return (due != TICK_NEVER) & (MIN(due - now, WHEEL_TICKS - 1) < wait);
}

/* `due` is after `now`; TICK_NEVER sets nothing. */
static inline void wheel_set(wheel_t *wheel, row_t row, tick_t now, tick_t due)
{
    if (!wheel_would_set(wheel, row, now, due))
        return;
    wheel->due.at[row] = MIN(due, now + WHEEL_TICKS - 1) % WHEEL_TICKS;
    *VEC_ADD(&wheel->buckets[wheel->due.at[row]]) = row;
}

static inline void wheel_cancel(wheel_t *wheel, row_t row)
{
    wheel->due.at[row] = WHEEL_NO_BUCKET;
}

/* Adds the rows that are due to `woken`. Ticks may be skipped only up to wheel_next. */
void wheel_turn(wheel_t *wheel, tick_t now, rowset_t *woken);
tick_t wheel_next(const wheel_t *wheel, tick_t now);

#endif
