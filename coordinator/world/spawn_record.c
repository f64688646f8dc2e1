#include "coordinator/world/spawn_record.h"

#include <string.h>

enum { ROWS_AT_ONCE = 16384 };

void spawn_record_begin(spawn_record_t *record, const worldfile_t *world)
{
    spawn_sheet_t sheet = {0};
    for (size_t i = 0; i < world->spawn_count; i++) {
        *VEC_ADD(&sheet.rows) = spawn_row_of(&world->spawns[i], world->settings, &sheet.names);
        if (!world->spawns[i].has_own_id)
            sheet.last_id = world->spawns[i].id;
        if (sheet.rows.count == ROWS_AT_ONCE || i + 1 == world->spawn_count) {
            spawn_rows_pack(&record->packed, sheet.rows.at, sheet.rows.count);
            sheet.rows.count = 0;
        }
    }
    spawn_rows_pack_names(&record->packed, &sheet);
    spawn_sheet_free(&sheet);
}

void spawn_record_append(spawn_record_t *record, frame_t packed)
{
    if (!packed.bytes)
        return;
    VEC_RESERVE(&record->packed, record->packed.count + packed.bytes);
    memcpy(record->packed.at + record->packed.count, packed.at, packed.bytes);
    record->packed.count += packed.bytes;
}

static void drop_changes(spawn_record_t *record)
{
    spawn_sheet_free(&record->sheet);
    free(record->open);
    record->open = NULL;
    record->first_open = record->open_count = 0;
}

static void open_changes(spawn_record_t *record)
{
    const spawn_rows_t *changes = &record->sheet.changes;
    record->open = must_calloc(changes->count, sizeof *record->open);
    for (uint32_t i = 0; i < changes->count; i++) {
        if (!changes->at[i].has_ended)
            record->open[record->open_count++] = i;
    }
    if (!record->open_count)
        drop_changes(record);
}

bool spawn_record_resume(spawn_record_t *record)
{
    if (record->packed.count && !spawn_sheet_unpack(spawn_record_bytes(record), false, &record->sheet))
        return false;
    open_changes(record);
    return true;
}

void spawn_record_replace(spawn_record_t *record, packed_spawns_t *packed, spawn_sheet_t *sheet)
{
    spawn_record_free(record);
    record->packed = *packed;
    record->sheet = *sheet;
    *packed = (packed_spawns_t){0};
    *sheet = (spawn_sheet_t){0};
    open_changes(record);
}

void spawn_record_free(spawn_record_t *record)
{
    drop_changes(record);
    VEC_FREE(&record->packed);
}

frame_t spawn_record_copy(const spawn_record_t *record)
{
    size_t bytes = record->packed.count;
    return (frame_t){bytes ? memcpy(must_calloc(bytes, 1), record->packed.at, bytes) : NULL, bytes};
}

uint32_t spawn_record_take(spawn_record_t *record)
{
    uint32_t change = record->open[record->first_open];
    record->first_open = (record->first_open + 1) % record->sheet.changes.count;
    record->open_count--;
    return change;
}

void spawn_record_put_back(spawn_record_t *record, uint32_t change)
{
    record->open[(record->first_open + record->open_count++) % record->sheet.changes.count] = change;
}

frame_t spawn_record_end(spawn_record_t *record, const spawn_ending_t *endings, size_t count, tick_t tick)
{
    if (!count)
        return (frame_t){0};
    size_t before = record->packed.count;
    spawn_rows_pack_endings(&record->packed, endings, count, tick);
    if (!record->open_count)
        drop_changes(record);
    return (frame_t){record->packed.at + before, record->packed.count - before};
}

change_prospect_t spawn_record_prospect(const spawn_row_t *change, const engine_t *engine)
{
    if (!change->owes || (change->owes & OWES_SPAWN && change->owes & OWES_RETIRE))
        return CHANGE_IS_VOID;
    if (engine_next_tick(engine) == 0) /* that tick spawns the first table */
        return CHANGE_IS_DUE;
    const view_t *view = engine_view(engine, change->spawn.id);
    if (change->owes & OWES_SPAWN)
        return view ? CHANGE_LACKS_ID : CHANGE_IS_DUE;
    if (!view || view->born != change->born || view->flags & IS_PLAYER)
        return CHANGE_LACKS_NPC;
    return view->state == STATE_COMBAT || view->state == STATE_HOMING ? CHANGE_WAITS : CHANGE_IS_DUE;
}
