/* The difference between the spawn table that a world follows and the one in its files. Any thread can work it out,
 * since that takes a while and needs nothing of the living world. */
#ifndef COORDINATOR_SPAWN_PATCH_H
#define COORDINATOR_SPAWN_PATCH_H

#include "coordinator/world/spawn_record.h"

/* A zeroed one is empty. */
typedef struct {
    /* The changes are those of the new table, and any that are left from earlier ones. A new row that has no id of its
     * own has 0. With `lacks_record` there are no changes, and the rows are the whole table. */
    spawn_sheet_t sheet;
    bool lacks_record;
    VEC(spawn_t) were; /* by change: its row in the old table */
    size_t row_count, unchanged_count;
    size_t new_count; /* of changes that the world does not yet mean to make */
    uint64_t first_counted_id;
    VEC(uint64_t) taken_ids; /* rising: those of any row that are above the sheet's last_id */
    packed_spawns_t packed;  /* the rows that need no change, and all changes but the new rows, which come last */
    size_t packed_change_count;
} spawn_patch_t;

/* `record` is a packed one, or no bytes. */
void spawn_patch_make(spawn_patch_t *patch, frame_t record, const worldfile_t *world);
void spawn_patch_free(spawn_patch_t *patch);

/* Between ticks: gives the new rows ids that no row has had and no entity has. False if there are too few. */
bool spawn_patch_give_ids(spawn_patch_t *patch, const engine_t *engine);

/* Makes it the record. */
void spawn_patch_commit(spawn_patch_t *patch, spawn_record_t *record);

#endif
