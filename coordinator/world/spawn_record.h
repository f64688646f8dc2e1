/* What a world remembers of its spawn table: each row with its NPC, and the changes that it has yet to make.
 * Only those changes are held unpacked, so a table that nobody patches costs a few bytes a row. */
#ifndef COORDINATOR_WORLD_SPAWN_RECORD_H
#define COORDINATOR_WORLD_SPAWN_RECORD_H

#include "common/files/loaded_world.h"
#include "coordinator/engine/engine.h"
#include "coordinator/world/spawn_rows.h"

/* A zeroed one is that of a world which release 1.0.0 began: its table is not known. */
typedef struct {
    packed_spawns_t packed;
    spawn_sheet_t sheet; /* the names and the changes, while any is open */
    /* The changes that have not ended, as a ring with room for all of them. */
    uint32_t *open;
    size_t first_open, open_count;
    bool is_held; /* a new table is being compared with it, so no change may be made */
} spawn_record_t;

/* For a new world, whose first tick spawns the table. */
void spawn_record_begin(spawn_record_t *record, const worldfile_t *world);

/* For a stored world: append what the store has, and then resume, which is false if that is no valid record. */
void spawn_record_append(spawn_record_t *record, frame_t packed);
bool spawn_record_resume(spawn_record_t *record);

/* Takes over a whole record, and the sheet whose changes it has. */
void spawn_record_replace(spawn_record_t *record, packed_spawns_t *packed, spawn_sheet_t *sheet);
void spawn_record_free(spawn_record_t *record);

static inline frame_t spawn_record_bytes(const spawn_record_t *record)
{
    return (frame_t){record->packed.at, record->packed.count};
}

/* Free its bytes. */
frame_t spawn_record_copy(const spawn_record_t *record);

/* A change that is taken must be put back or ended before the next tick is journalled. */
uint32_t spawn_record_take(spawn_record_t *record);
void spawn_record_put_back(spawn_record_t *record, uint32_t change);

/* Returns what that adds to the packed record, for the tick's entry in the journal. */
frame_t spawn_record_end(spawn_record_t *record, const spawn_ending_t *endings, size_t count, tick_t tick);

typedef enum {
    CHANGE_IS_DUE,
    CHANGE_WAITS,   /* for a fight's end */
    CHANGE_IS_VOID, /* a later table has taken it back */
    CHANGE_LACKS_NPC,
    CHANGE_LACKS_ID, /* another entity has it */
} change_prospect_t;

/* Between ticks: what would become of a change in the next one. */
change_prospect_t spawn_record_prospect(const spawn_row_t *change, const engine_t *engine);

#endif
