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
    size_t needed_bytes; /* by its own list, since the last Think */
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
    rowset_put(&wakeups->pursuers, row, is_pursuer);
    rowset_add_if(&wakeups->pursuing, row, walks);
}

/* For one that will not think. */
static inline void wakeups_end_pursuit(wakeups_t *wakeups, row_t row)
{
    rowset_remove(&wakeups->pursuers, row);
    rowset_remove(&wakeups->pursuing, row);
}

/* Only while views are being published. The first gives room to list that many, and the second takes the list's end. */
slot_t *wakeups_begin_changes(wakeups_t *wakeups, tables_t *tables, size_t most);
void wakeups_end_changes(wakeups_t *wakeups, tables_t *tables, const slot_t *end);

void wakeups_wake_watchers(wakeups_t *wakeups, tables_t *tables);
/* Once every zone has woken its watchers. */
void wakeups_forget(wakeups_t *wakeups, tables_t *tables);

#endif
