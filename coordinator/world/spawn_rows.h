/* The rows of a spawn table as a world remembers them, and their packed form (SpawnRecord in proto/store.proto). */
#ifndef COORDINATOR_WORLD_SPAWN_ROWS_H
#define COORDINATOR_WORLD_SPAWN_ROWS_H

#include "common/model/names.h"
#include "coordinator/tick/tick.h"

/* What the world has still to do about a row. Data folders store these numbers. */
enum { OWES_SPAWN = 1, OWES_REASSIGN = 2, OWES_RETIRE = 4, OWES_ANY = 7 };

typedef struct {
    spawn_t spawn; /* its template and route are places in a list of names, since a reload may renumber new ones */
    tick_t born;   /* its NPC's, which tells that from a later holder of the id; TICK_NEVER if it has none */
    uint8_t owes;
    bool has_ended; /* it was a change, and is none any longer; if it still owes something, it failed */
} spawn_row_t;

typedef VEC(spawn_row_t) spawn_rows_t;
typedef VEC(uint8_t) packed_spawns_t;

/* A packed record, taken apart. A zeroed one is empty. */
typedef struct {
    name_index_t names;
    uint64_t last_id; /* the highest that was given to a row without one */
    spawn_rows_t rows, changes;
} spawn_sheet_t;

typedef struct {
    uint32_t change; /* its place in `changes` */
    bool has_failed;
} spawn_ending_t;

/* For a row of a table that was read under these settings. */
spawn_row_t spawn_row_of(const spawn_t *spawn, const settings_t *settings, name_index_t *names);

/* Each appends to `packed`. A whole record has any rows and changes, then the sheet's names and last id once, and then
 * any endings. */
void spawn_rows_pack(packed_spawns_t *packed, const spawn_row_t *rows, size_t count);
void spawn_rows_pack_changes(packed_spawns_t *packed, const spawn_row_t *changes, size_t count);
void spawn_rows_pack_names(packed_spawns_t *packed, const spawn_sheet_t *sheet);
void spawn_rows_pack_endings(packed_spawns_t *packed, const spawn_ending_t *endings, size_t count, tick_t tick);

/* False unless the bytes are a whole and valid record. Follow it with spawn_sheet_free either way. */
bool spawn_sheet_unpack(frame_t packed, bool with_rows, spawn_sheet_t *sheet);
void spawn_sheet_free(spawn_sheet_t *sheet);

#endif
