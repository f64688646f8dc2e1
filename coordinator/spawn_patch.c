#include "coordinator/spawn_patch.h"

#include "coordinator/spawn_match.h"

static void add_change(spawn_patch_t *patch, spawn_row_t row, const spawn_t *was, bool is_new)
{
    patch->new_count += is_new || row.has_ended;
    row.has_ended = false;
    *VEC_ADD(&patch->sheet.changes) = row;
    *VEC_ADD(&patch->were) = *was;
}

static void add_row(spawn_patch_t *patch, spawn_row_t row)
{
    if (!row.spawn.has_own_id)
        row.spawn.id = 0;
    row.owes = OWES_SPAWN;
    add_change(patch, row, &row.spawn, true);
}

static void follow_row(spawn_patch_t *patch, const spawn_row_t *old, const spawn_t *wanted)
{
    bool differs = !spawn_is_same(&old->spawn, wanted);
    if (!differs && !old->owes) {
        *VEC_ADD(&patch->sheet.rows) = *old;
        return;
    }
    spawn_row_t row = *old;
    row.spawn = *wanted;
    row.spawn.id = old->spawn.id;
    row.owes &= (uint8_t)~OWES_RETIRE;
    if (differs && !(row.owes & OWES_SPAWN))
        row.owes |= OWES_REASSIGN;
    add_change(patch, row, &old->spawn, differs || old->owes & OWES_RETIRE);
}

static void remove_row(spawn_patch_t *patch, const spawn_row_t *old)
{
    spawn_row_t row = *old;
    row.owes |= OWES_RETIRE;
    add_change(patch, row, &old->spawn, !(old->owes & OWES_RETIRE));
}

/* Removals come first, so that they make room. */
static void compare(spawn_patch_t *patch, const spawn_rows_t *old, const spawn_rows_t *table)
{
    uint32_t *partners = spawn_match(old, table);
    bool *stays = must_calloc(old->count, sizeof *stays);
    for (size_t i = 0; i < table->count; i++) {
        if (partners[i] != NO_PARTNER)
            stays[partners[i]] = true;
    }
    for (size_t i = 0; i < old->count; i++) {
        if (!stays[i])
            remove_row(patch, &old->at[i]);
    }
    for (size_t i = 0; i < table->count; i++) {
        if (partners[i] != NO_PARTNER)
            follow_row(patch, &old->at[partners[i]], &table->at[i].spawn);
    }
    patch->packed_change_count = patch->sheet.changes.count;
    for (size_t i = 0; i < table->count; i++) {
        if (partners[i] == NO_PARTNER)
            add_row(patch, table->at[i]);
    }
    free(stays);
    free(partners);
}

/* Leaves the sheet with only its names and its last id. */
static spawn_rows_t take_old_rows(spawn_sheet_t *sheet)
{
    spawn_rows_t old = sheet->rows;
    for (size_t i = 0; i < sheet->changes.count; i++) {
        if (sheet->changes.at[i].spawn.id)
            *VEC_ADD(&old) = sheet->changes.at[i];
    }
    sheet->rows = (spawn_rows_t){0};
    VEC_FREE(&sheet->changes);
    return old;
}

static int by_value(const void *first, const void *second)
{
    RETURN_IF_DIFFERENT(*(const uint64_t *)first, *(const uint64_t *)second);
    return 0;
}

static void note_taken_ids(spawn_patch_t *patch, const spawn_rows_t *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        if (rows->at[i].spawn.id > patch->sheet.last_id)
            *VEC_ADD(&patch->taken_ids) = rows->at[i].spawn.id;
    }
}

void spawn_patch_make(spawn_patch_t *patch, frame_t record, const worldfile_t *world)
{
    *patch = (spawn_patch_t){.row_count = world->spawn_count};
    spawn_sheet_t *sheet = &patch->sheet;
    patch->lacks_record = !spawn_sheet_unpack(record, true, sheet);
    if (patch->lacks_record)
        spawn_sheet_free(sheet);
    spawn_rows_t table = {0};
    VEC_RESERVE(&table, world->spawn_count);
    for (size_t i = 0; i < world->spawn_count; i++) {
        *VEC_ADD(&table) = spawn_row_of(&world->spawns[i], world->settings, &sheet->names);
        if (!patch->first_counted_id && !world->spawns[i].has_own_id)
            patch->first_counted_id = world->spawns[i].id;
    }
    if (patch->lacks_record) {
        sheet->rows = table;
        return;
    }
    spawn_rows_t old = take_old_rows(sheet);
    compare(patch, &old, &table);
    VEC_FREE(&old);
    VEC_FREE(&table);

    note_taken_ids(patch, &sheet->rows);
    note_taken_ids(patch, &sheet->changes);
    if (patch->taken_ids.count)
        qsort(patch->taken_ids.at, patch->taken_ids.count, sizeof(uint64_t), by_value);
    patch->unchanged_count = sheet->rows.count;
    spawn_rows_pack(&patch->packed, sheet->rows.at, sheet->rows.count);
    spawn_rows_pack_changes(&patch->packed, sheet->changes.at, patch->packed_change_count);
    VEC_FREE(&sheet->rows);
}

void spawn_patch_free(spawn_patch_t *patch)
{
    spawn_sheet_free(&patch->sheet);
    VEC_FREE(&patch->were);
    VEC_FREE(&patch->taken_ids);
    VEC_FREE(&patch->packed);
}

/* `passed` counts the taken ids that lie below. */
static bool is_free(const spawn_patch_t *patch, size_t *passed, const engine_t *engine, uint64_t id)
{
    while (*passed < patch->taken_ids.count && patch->taken_ids.at[*passed] < id)
        ++*passed;
    return (*passed == patch->taken_ids.count || patch->taken_ids.at[*passed] != id) && !engine_view(engine, id);
}

bool spawn_patch_give_ids(spawn_patch_t *patch, const engine_t *engine)
{
    spawn_sheet_t *sheet = &patch->sheet;
    size_t passed = 0;
    for (size_t i = patch->packed_change_count; i < sheet->changes.count; i++) {
        if (sheet->changes.at[i].spawn.id)
            continue;
        uint64_t id = MAX(sheet->last_id, patch->first_counted_id - 1) + 1;
        while (id && !is_free(patch, &passed, engine, id))
            id++;
        if (!id)
            return false;
        sheet->last_id = sheet->changes.at[i].spawn.id = id;
    }
    return true;
}

void spawn_patch_commit(spawn_patch_t *patch, spawn_record_t *record)
{
    const spawn_sheet_t *sheet = &patch->sheet;
    size_t first = patch->packed_change_count;
    spawn_rows_pack(&patch->packed, sheet->rows.at, sheet->rows.count);
    if (first < sheet->changes.count)
        spawn_rows_pack_changes(&patch->packed, sheet->changes.at + first, sheet->changes.count - first);
    spawn_rows_pack_names(&patch->packed, sheet);
    VEC_FREE(&patch->sheet.rows);
    spawn_record_replace(record, &patch->packed, &patch->sheet);
}
