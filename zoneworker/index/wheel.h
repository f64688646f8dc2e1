/* A timer wheel: it wakes each row no later than asked. It may wake one early, so waking must be harmless. */
#ifndef ZONEWORKER_INDEX_WHEEL_H
#define ZONEWORKER_INDEX_WHEEL_H

#include "common/base/units.h"
#include "zoneworker/state/rowset.h"

enum { WHEEL_TICKS = 1024 };

typedef struct {
    rows_t buckets[WHEEL_TICKS];
    VEC(tick_t) due; /* by row: its earliest timer, or TICK_NEVER */
} wheel_t;

void wheel_fit(wheel_t *wheel, size_t rows);
/* No row from `rows` on may have a timer. */
void wheel_shrink(wheel_t *wheel, size_t rows);
void wheel_free(wheel_t *wheel);

/* `due` is after `now`; TICK_NEVER sets nothing. */
static inline void wheel_set(wheel_t *wheel, row_t row, tick_t now, tick_t due)
{
    if (due == TICK_NEVER)
        return;
    due = MIN(due, now + WHEEL_TICKS - 1);
    if (due >= wheel->due.at[row])
        return;
    wheel->due.at[row] = due;
    *VEC_ADD(&wheel->buckets[due % WHEEL_TICKS]) = row;
}

/* Adds the rows that are due to `woken`. Ticks may be skipped only up to wheel_next. */
void wheel_turn(wheel_t *wheel, tick_t now, rowset_t *woken);
tick_t wheel_next(const wheel_t *wheel, tick_t now);

#endif
