#include "coordinator/world/spawn_rows.h"

#include "common/model/geography.h"
#include "proto/store.pb-c.h"

#include <string.h>

enum { SLICE_ROWS = 65536 };

/* The order is the stored format: add only at the end. */
#define COLUMNS(X)                                                                                                     \
    X(spawn.id)                                                                                                        \
    X(spawn.template)                                                                                                  \
    X(spawn.position.x)                                                                                                \
    X(spawn.position.y)                                                                                                \
    X(spawn.position.z)                                                                                                \
    X(spawn.max_hp)                                                                                                    \
    X(spawn.level)                                                                                                     \
    X(spawn.pack)                                                                                                      \
    X(spawn.instance)                                                                                                  \
    X(spawn.wander_radius)                                                                                             \
    X(spawn.route)                                                                                                     \
    X(born)                                                                                                            \
    X(owes)

#define AS_CELL(field) (uint64_t)(int64_t) row->field,
#define AS_FIELD(field) row->field = (__typeof__(row->field))*cell++;
enum { COLUMNS_STORED = TABLE_ROWS(COLUMNS) };

/* A column that a table lacks packs to nothing, since it starts from this. */
static const spawn_row_t blank = {.spawn = {.level = -1, .wander_radius = -1, .route = -1}};

typedef struct {
    uint64_t at[COLUMNS_STORED];
} cells_t;

static cells_t cells_of(const spawn_row_t *row)
{
    return (cells_t){{COLUMNS(AS_CELL)}};
}

static void fill_row(spawn_row_t *row, const uint64_t *cell)
{
    *row = blank;
    COLUMNS(AS_FIELD)
}

spawn_row_t spawn_row_of(const spawn_t *spawn, const settings_t *settings, name_index_t *names)
{
    spawn_row_t row = {.spawn = *spawn};
    row.spawn.template = (uint32_t)name_index_add(names, settings->templates[spawn->template].name);
    if (spawn->route >= 0)
        row.spawn.route = name_index_add(names, settings_route_name(settings, (uint32_t)spawn->route));
    return row;
}

/* ---- Packing ---- */

static void append(packed_spawns_t *packed, const ProtobufCMessage *message)
{
    VEC_RESERVE(packed, packed->count + protobuf_c_message_get_packed_size(message) + 1);
    packed->count += protobuf_c_message_pack(message, packed->at + packed->count);
}

static void pack_slice(packed_spawns_t *packed, const spawn_row_t *rows, size_t count)
{
    Agro__Store__SpawnRows__Column columns[COLUMNS_STORED], *pointers[COLUMNS_STORED];
    int64_t *steps = must_calloc(count * COLUMNS_STORED, sizeof *steps);
    for (size_t column = 0; column < COLUMNS_STORED; column++) {
        agro__store__spawn_rows__column__init(pointers[column] = &columns[column]);
        columns[column].steps = steps + column * count;
    }
    cells_t above = cells_of(&blank);
    for (size_t i = 0; i < count; i++) {
        cells_t cells = cells_of(&rows[i]);
        for (size_t column = 0; column < COLUMNS_STORED; column++) {
            if (cells.at[column] == above.at[column])
                continue;
            columns[column].steps[i] = (int64_t)(cells.at[column] - above.at[column]);
            columns[column].n_steps = i + 1;
        }
        above = cells;
    }
    Agro__Store__SpawnRows slice = AGRO__STORE__SPAWN_ROWS__INIT;
    slice.count = (uint32_t)count;
    slice.columns = pointers;
    slice.n_columns = COLUMNS_STORED;
    append(packed, &slice.base);
    free(steps);
}

static void pack_slices(packed_spawns_t *packed, const spawn_row_t *rows, size_t count, bool are_changes)
{
    packed_spawns_t slice = {0};
    for (size_t first = 0; first < count; first += SLICE_ROWS) {
        slice.count = 0;
        pack_slice(&slice, rows + first, MIN(count - first, (size_t)SLICE_ROWS));
        ProtobufCBinaryData bytes = {slice.count, slice.at};
        Agro__Store__SpawnRecord record = AGRO__STORE__SPAWN_RECORD__INIT;
        record.rows = record.changes = &bytes;
        record.n_rows = !are_changes;
        record.n_changes = are_changes;
        append(packed, &record.base);
    }
    VEC_FREE(&slice);
}

void spawn_rows_pack(packed_spawns_t *packed, const spawn_row_t *rows, size_t count)
{
    pack_slices(packed, rows, count, false);
}

void spawn_rows_pack_changes(packed_spawns_t *packed, const spawn_row_t *changes, size_t count)
{
    pack_slices(packed, changes, count, true);
}

void spawn_rows_pack_names(packed_spawns_t *packed, const spawn_sheet_t *sheet)
{
    Agro__Store__SpawnRecord record = AGRO__STORE__SPAWN_RECORD__INIT;
    record.is_whole = true;
    record.last_id = sheet->last_id;
    record.n_names = sheet->names.names.count;
    record.names = (char **)must_calloc(record.n_names, sizeof *record.names);
    for (size_t i = 0; i < record.n_names; i++)
        record.names[i] = sheet->names.names.at[i].text;
    append(packed, &record.base);
    free((void *)record.names);
}

void spawn_rows_pack_endings(packed_spawns_t *packed, const spawn_ending_t *endings, size_t count, tick_t tick)
{
    Agro__Store__SpawnRecord record = AGRO__STORE__SPAWN_RECORD__INIT;
    record.n_ended_change = record.n_ended_tick = record.n_ended_failed = count;
    record.ended_change = must_calloc(count, sizeof *record.ended_change);
    record.ended_tick = must_calloc(count, sizeof *record.ended_tick);
    record.ended_failed = must_calloc(count, sizeof *record.ended_failed);
    for (size_t i = 0; i < count; i++) {
        record.ended_change[i] = endings[i].change;
        record.ended_tick[i] = tick;
        record.ended_failed[i] = endings[i].has_failed;
    }
    append(packed, &record.base);
    free(record.ended_change);
    free(record.ended_tick);
    free(record.ended_failed);
}

/* ---- Unpacking ---- */

static bool is_sound(const spawn_row_t *row, size_t names)
{
    return row->spawn.id && names > row->spawn.template && row->spawn.route >= -1 &&
           row->spawn.route < (int64_t)names && row->owes <= OWES_ANY;
}

static bool unpack_slice(ProtobufCBinaryData bytes, size_t names, spawn_rows_t *rows)
{
    Agro__Store__SpawnRows *slice = agro__store__spawn_rows__unpack(NULL, bytes.len, bytes.data);
    if (!slice)
        return false;
    /* Ids differ, so each row has a step in that column. */
    bool is_valid = slice->n_columns >= COLUMNS_STORED && slice->count == slice->columns[0]->n_steps;
    cells_t cells = cells_of(&blank);
    for (size_t i = 0; is_valid && i < slice->count; i++) {
        for (size_t column = 0; column < COLUMNS_STORED; column++)
            cells.at[column] += i < slice->columns[column]->n_steps ? (uint64_t)slice->columns[column]->steps[i] : 0;
        spawn_row_t *row = VEC_ADD(rows);
        fill_row(row, cells.at);
        is_valid = is_sound(row, names);
    }
    agro__store__spawn_rows__free_unpacked(slice, NULL);
    return is_valid;
}

/* A row that is left with no NPC to have loses its id. */
static void end_change(spawn_row_t *row, tick_t tick, bool has_failed)
{
    if (row->owes & (has_failed ? OWES_SPAWN : OWES_RETIRE))
        row->spawn.id = 0;
    if (row->owes & OWES_SPAWN)
        row->born = tick;
    if (!has_failed)
        row->owes = 0;
    row->has_ended = true;
}

static bool take_record(const Agro__Store__SpawnRecord *record, bool with_rows, spawn_sheet_t *sheet)
{
    sheet->last_id = record->last_id;
    bool is_valid = record->is_whole && record->n_ended_tick == record->n_ended_change &&
                    record->n_ended_failed == record->n_ended_change;
    for (size_t i = 0; is_valid && i < record->n_names; i++)
        is_valid = strlen(record->names[i]) < NAME_BYTES && name_index_add(&sheet->names, record->names[i]) == (int)i;
    for (size_t i = 0; is_valid && with_rows && i < record->n_rows; i++)
        is_valid = unpack_slice(record->rows[i], record->n_names, &sheet->rows);
    for (size_t i = 0; is_valid && i < record->n_changes; i++)
        is_valid = unpack_slice(record->changes[i], record->n_names, &sheet->changes);
    for (size_t i = 0; is_valid && i < record->n_ended_change; i++) {
        is_valid = record->ended_change[i] < sheet->changes.count;
        if (is_valid)
            end_change(&sheet->changes.at[record->ended_change[i]], record->ended_tick[i], record->ended_failed[i]);
    }
    return is_valid;
}

bool spawn_sheet_unpack(frame_t packed, bool with_rows, spawn_sheet_t *sheet)
{
    *sheet = (spawn_sheet_t){0};
    Agro__Store__SpawnRecord *record = agro__store__spawn_record__unpack(NULL, packed.bytes, packed.at);
    if (!record)
        return false;
    bool is_valid = take_record(record, with_rows, sheet);
    agro__store__spawn_record__free_unpacked(record, NULL);
    return is_valid;
}

void spawn_sheet_free(spawn_sheet_t *sheet)
{
    name_index_free(&sheet->names);
    VEC_FREE(&sheet->rows);
    VEC_FREE(&sheet->changes);
    *sheet = (spawn_sheet_t){0};
}
