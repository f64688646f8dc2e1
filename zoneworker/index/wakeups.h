/* Waking the NPCs whose targets have changed. A zone notes which of its own hated entities have changed their views
 * since the last Think. Of other zones it knows only whether any has, and then wakes all whose targets are there: they
 * are few, and so no zone's cost grows with the world's. */
#ifndef ZONEWORKER_INDEX_WAKEUPS_H
#define ZONEWORKER_INDEX_WAKEUPS_H

#include "zoneworker/state/tables.h"

typedef struct {
    VEC(slot_t) watched; /* by row: whose changes wake it */
    rowset_t watching;
    rowset_t pursuers; /* as of their last thoughts: when their targets wake them, they need only pursue */
    rowset_t pursuing; /* those that will, unless they think */
    rowset_t changed;  /* of slots */
} wakeups_t;

void wakeups_open(wakeups_t *wakeups, tables_t *tables);
/* After the number of slots may have risen. */
void wakeups_follow(wakeups_t *wakeups, const tables_t *tables);
void wakeups_fit(wakeups_t *wakeups, size_t rows);

/* Wakes the row whenever the view in `slot` changes; 0 for none. */
static inline void wakeups_watch(wakeups_t *wakeups, row_t row, slot_t slot)
{
    if (wakeups->watched.at[row] == slot)
        return;
    wakeups->watched.at[row] = slot;
    if (slot)
        rowset_add(&wakeups->watching, row);
    else
        rowset_remove(&wakeups->watching, row);
}

static inline void wakeups_set_pursuit(wakeups_t *wakeups, row_t row, bool is_pursuer, bool walks)
{
    rowset_put(&wakeups->pursuers, row, is_pursuer);
    rowset_add_if(&wakeups->pursuing, row, walks);
}

/* For one that will not think. */
static inline void wakeups_end_pursuit(wakeups_t *wakeups, row_t row)
{
    rowset_remove(&wakeups->pursuers, row);
    rowset_remove(&wakeups->pursuing, row);
}

/* Its view has changed, or it has come from another zone, where it may have. */
static inline void wakeups_note_change(wakeups_t *wakeups, slot_t slot, bool is_hated)
{
    rowset_add_if(&wakeups->changed, slot, is_hated);
}

/* Before the barrier that follows such notes: tells the other zones whether there are any. */
void wakeups_announce(const wakeups_t *wakeups, tables_t *tables);

void wakeups_wake_watchers(wakeups_t *wakeups, tables_t *tables);

#endif
