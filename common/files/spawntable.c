#include "common/files/spawntable.h"

#include "common/files/cell.h"
#include "common/files/header.h"
#include "common/files/lookup.h"

#include <inttypes.h>
#include <string.h>

static const number_format_t position = {2, -POSITION_MAX, POSITION_MAX, ROUND_NEAREST};
static const number_format_t health = {0, 1, AMOUNT_MAX, ROUND_NEVER};
static const number_format_t level = {0, 0, LEVEL_MAX, ROUND_NEVER};

typedef struct {
    uint64_t id;
    unsigned line;
    bool counted; /* from first_spawn_id */
} id_use_t;

typedef struct {
    const spawntable_request_t *request;
    diagnostics_t *report;
    header_t header;
    csv_rows_t row;
    lookup_t lookup;
    decimal_marks_t marks;
    bool has_bare[COLUMN_COUNT]; /* some number in the column has no mark */
    bool marks_known;
    uint64_t next_id; /* 0 once they have run out */
    VEC(spawn_t) spawns;
    VEC(id_use_t) ids;
    unsigned long_line, fitting_line; /* the first rows with and without empty cells beyond the header's */
} table_t;

static void open_body(const table_t *table, diagnostics_t *report, csv_rows_t *rows)
{
    const header_t *header = &table->header;
    csv_rows_open(rows, header->body, header->body_bytes, header->body_place, header->delimiter, report);
}

static const char *cell_in(const table_t *table, column_t column)
{
    return csv_rows_cell(&table->row, table->header.cell_of[column]);
}

/* Takes a pass over the table, so it waits until a cell needs it. */
static void learn_decimal_marks(table_t *table)
{
    diagnostics_t unheard = {0};
    csv_rows_t row;
    open_body(table, &unheard, &row);
    while (csv_rows_next(&row)) {
        for (column_t column = COLUMN_X; column < COLUMN_COUNT; column++) {
            const char *cell = csv_rows_cell(&row, table->header.cell_of[column]);
            cell_observe(&table->marks, cell);
            table->has_bare[column] |= !strpbrk(cell, ".,") && cell_is_number(cell);
        }
    }
    csv_rows_close(&row);
    table->marks.comma_separated = table->header.delimiter == ',';
    table->marks_known = true;
}

static const char *to_plain(table_t *table, column_t column, bool whole, char plain[CELL_NUMBER_BYTES])
{
    const char *cell = cell_in(table, column);
    if (!table->marks_known && cell_is_ambiguous(cell))
        learn_decimal_marks(table);
    cell_kind_t whole_kind = table->has_bare[column] ? CELL_WHOLE_AMONG_BARE : CELL_WHOLE;
    return cell_to_plain(cell, whole ? whole_kind : CELL_DECIMAL, &table->marks, plain);
}

static int64_t read_number(table_t *table, column_t column, const number_format_t *format, int64_t if_empty)
{
    const char *cell = cell_in(table, column);
    int64_t value = if_empty;
    if (!*cell)
        return value;
    char plain[CELL_NUMBER_BYTES];
    const char *cause = to_plain(table, column, format->decimals == 0, plain);
    if (!cause)
        cause = cell_cause(number_parse(plain, format, &value));
    char allowed[NUMBER_RANGE_BYTES];
    if (cause)
        diagnostics_error(table->report, table->row.place, "%s '%.80s' %s; it must be %s", column_name(column), cell,
                          cause, number_describe(allowed, format));
    return value;
}

/* 0 if the cell is empty or wrong. */
static uint64_t read_key(table_t *table, column_t column, uint64_t min)
{
    const char *cell = cell_in(table, column);
    uint64_t value = 0;
    if (!*cell)
        return value;
    char plain[CELL_NUMBER_BYTES];
    const char *cause = cell_has_exponent(cell) ? CELL_HAS_EXPONENT : to_plain(table, column, true, plain);
    if (!cause)
        cause = cell_cause(number_parse_id(plain, &value));
    if (!cause && value < min)
        cause = cell_cause(NUMBER_OUT_OF_RANGE);
    if (cause)
        diagnostics_error(table->report, table->row.place,
                          "%s '%.80s' %s; it must be a whole number from %" PRIu64 " to %" PRIu64 ", in digits",
                          column_name(column), cell, cause, min, UINT64_MAX);
    return value;
}

static uint64_t read_id(table_t *table)
{
    id_use_t use = {.line = table->row.place.line, .counted = !*cell_in(table, COLUMN_ID)};
    if (!use.counted)
        use.id = read_key(table, COLUMN_ID, 1);
    else if (table->next_id != 0)
        use.id = table->next_id++;
    else
        diagnostics_error(table->report, table->row.place, "no id is left for this row; lower first_spawn_id");
    if (use.id != 0 && table->header.cell_of[COLUMN_ID] != COLUMN_ABSENT)
        *VEC_ADD(&table->ids) = use;
    return use.id;
}

static void read_spawn(table_t *table, spawn_t *spawn)
{
    memset(spawn, 0, sizeof *spawn);
    if (*cell_in(table, COLUMN_TEMPLATE))
        spawn->template = (uint32_t)lookup_template(&table->lookup, table->row.place, cell_in(table, COLUMN_TEMPLATE));
    spawn->id = read_id(table);
    spawn->position.x = (int32_t)read_number(table, COLUMN_X, &position, 0);
    spawn->position.y = (int32_t)read_number(table, COLUMN_Y, &position, 0);
    spawn->position.z = (int32_t)read_number(table, COLUMN_Z, &position, 0);
    spawn->max_hp = read_number(table, COLUMN_MAX_HP, &health, 0);
    spawn->level = (int32_t)read_number(table, COLUMN_LEVEL, &level, -1);
    spawn->pack = read_key(table, COLUMN_PACK, 0);
    spawn->instance = read_key(table, COLUMN_INSTANCE, 0);
    for (column_t column = 0; column < COLUMNS_REQUIRED; column++) {
        if (!*cell_in(table, column)) {
            diagnostics_error(table->report, table->row.place, "%s is empty; every row needs a template, x and y",
                              column_name(column));
            break;
        }
    }
}

static void report_long_row(const table_t *table, unsigned line)
{
    diagnostics_error(table->report, (file_line_t){table->request->path, line},
                      "the row has more cells than the header's %zu; %s", table->header.width,
                      table->header.delimiter == ','
                          ? "write numbers with no comma in them, and put quotes around text that has one"
                          : "give every column a heading");
}

/* A comma in a number moves the later cells along, and a file that was cut off ends within a row. */
static bool check_width(table_t *table)
{
    const csv_rows_t *row = &table->row;
    for (size_t i = table->header.width; i < csv_rows_width(row); i++) {
        if (*csv_rows_cell(row, i)) {
            report_long_row(table, row->place.line);
            return false;
        }
    }
    unsigned *first = csv_rows_width(row) > table->header.cell_count ? &table->long_line : &table->fitting_line;
    if (*first == 0)
        *first = row->place.line;
    if (csv_rows_width(row) < table->header.width && row->at == row->end && row->end[-1] != '\n') {
        diagnostics_error(
            table->report, row->place,
            "the file ends after %zu of this row's %zu cells, as if cut off; complete the row or end the line",
            csv_rows_width(row), table->header.width);
        return false;
    }
    return true;
}

/* A lone run of # is a ruled line. In a column that we ignore, a # may be anything, such as a colour. */
static bool is_comment(const table_t *table)
{
    const char *first = csv_rows_cell(&table->row, 0);
    if (*first != '#')
        return false;
    bool has_position = *cell_in(table, COLUMN_X) && *cell_in(table, COLUMN_Y);
    if (cell_is_failed_formula(first))
        return !has_position && !first[strspn(first, "#")];
    if (!has_position)
        return true;
    for (column_t column = 0; column < COLUMN_COUNT; column++) {
        if (table->header.cell_of[column] == 0) {
            diagnostics_warning(table->report, table->row.place, "the row starts with # and is skipped");
            return true;
        }
    }
    return false;
}

static void read_rows(table_t *table, uint32_t capacity)
{
    size_t count = 0;
    while (csv_rows_next(&table->row)) {
        if (header_is_repeated(&table->header, &table->row) || is_comment(table) || !check_width(table))
            continue;
        if (count++ == capacity)
            diagnostics_error(table->report, table->row.place,
                              "more spawns than the world's capacity of %" PRIu32 "; raise capacity in [world]",
                              capacity);
        spawn_t unkept;
        read_spawn(table, count <= capacity ? VEC_ADD(&table->spawns) : &unkept);
    }
    /* A delimiter at the end of every row is a habit. On only some, it may be an empty cell that was moved along. */
    if (table->header.delimiter == ',' && table->long_line != 0 && table->fitting_line != 0)
        report_long_row(table, table->long_line);
}

static int by_id_then_line(const void *left, const void *right)
{
    const id_use_t *a = left;
    const id_use_t *b = right;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static void report_repeated_ids(table_t *table)
{
    if (table->ids.count < 2)
        return;
    qsort(table->ids.at, table->ids.count, sizeof(id_use_t), by_id_then_line);
    const id_use_t *first = table->ids.at;
    for (const id_use_t *use = first + 1; use < table->ids.at + table->ids.count; use++) {
        if (use->id != first->id)
            first = use;
        else
            diagnostics_error(table->report, (file_line_t){table->request->path, use->line},
                              "id %" PRIu64 " is repeated from line %u; %s", use->id, first->line,
                              use->counted || first->counted
                                  ? "rows without an id count up from first_spawn_id, so change that"
                                  : "each row needs its own");
    }
}

void spawntable_read(const textfile_t *file, const spawntable_request_t *request, worldfile_t *world)
{
    table_t table = {.request = request, .report = request->report, .next_id = request->first_id};
    if (!header_find(file, request->path, request->report, &table.header))
        return;
    lookup_init(&table.lookup, world->settings, request->fallback, request->report);
    open_body(&table, request->report, &table.row);
    read_rows(&table, world->settings->capacity);
    report_repeated_ids(&table);
    if (table.spawns.count == 0 && request->report->errors == 0)
        diagnostics_warning(request->report, (file_line_t){request->path, 0}, "the table has no rows below its header");

    world->spawns = table.spawns.at;
    world->spawn_count = table.spawns.count;
    world->fallback_count = table.lookup.fallback_count;
    csv_rows_close(&table.row);
    lookup_free(&table.lookup);
    VEC_FREE(&table.ids);
}
