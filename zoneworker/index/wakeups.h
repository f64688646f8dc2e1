/* Waking the NPCs whose targets have changed, in whichever zone. Each zone lists its hated entities whose views have
 * changed since the last Think, and every zone reads every list as Think begins. */
#ifndef ZONEWORKER_INDEX_WAKEUPS_H
#define ZONEWORKER_INDEX_WAKEUPS_H

#include "zoneworker/state/tables.h"

typedef struct {
    VEC(slot_t) watched; /* by row: whose changes wake it */
    rowset_t watching;
    rowset_t pursuers; /* as of their last thoughts: when their targets wake them, they need only pursue */
    rowset_t pursuing; /* those that will, unless they think */
    segment_t lists[WORKERS_MAX];
    peak_t peak;
    rowset_t changed; /* of slots; scratch */
} wakeups_t;

void wakeups_open(wakeups_t *wakeups, tables_t *tables);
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
    rowset_remove(&wakeups->pursuers, row);
    rowset_add_if(&wakeups->pursuers, row, is_pursuer);
    rowset_add_if(&wakeups->pursuing, row, walks);
}

/* For one that will not think. */
static inline void wakeups_end_pursuit(wakeups_t *wakeups, row_t row)
{
    rowset_remove(&wakeups->pursuers, row);
    rowset_remove(&wakeups->pursuing, row);
}

/* Only while views are being published. */
void wakeups_note_change(wakeups_t *wakeups, tables_t *tables, slot_t slot);

void wakeups_wake_watchers(wakeups_t *wakeups, tables_t *tables);
/* Once every zone has woken its watchers. */
void wakeups_forget(wakeups_t *wakeups, tables_t *tables);

#endif
