#include "common/files/spawntable.h"

#include "common/files/cell.h"
#include "common/files/name_lookup.h"
#include "common/files/spawn_header.h"

#include <inttypes.h>
#include <string.h>

static const number_format_t position = {2, -POSITION_MAX, POSITION_MAX, ROUND_NEAREST};
static const number_format_t distance = {2, 0, POSITION_MAX, ROUND_NEAREST};
static const number_format_t health = {0, 1, AMOUNT_MAX, ROUND_NEVER};
static const number_format_t level = {0, 0, LEVEL_MAX, ROUND_NEVER};

typedef struct {
    uint64_t id;
    unsigned line;
    bool counted; /* from first_spawn_id */
} id_use_t;

typedef struct {
    const spawntable_request_t *request;
    diagnostics_t *diagnostics;
    spawn_header_t header;
    csv_rows_t row;
    name_lookup_t templates, routes;
    decimal_marks_t marks;
    bool has_bare[COLUMN_COUNT]; /* some number in the column has no mark */
    bool marks_known;
    uint64_t next_id; /* 0 once they have run out */
    VEC(spawn_t) spawns;
    VEC(unsigned) lines;
    VEC(id_use_t) ids;
    unsigned long_line, fitting_line; /* the first rows with and without empty cells beyond the header's */
} reader_t;

static void open_body(const reader_t *reader, diagnostics_t *diagnostics, csv_rows_t *rows)
{
    const spawn_header_t *header = &reader->header;
    csv_rows_open(rows, header->body, header->body_bytes, header->body_start, header->delimiter, diagnostics);
}

static const char *cell_in(const reader_t *reader, column_t column)
{
    return csv_rows_cell(&reader->row, reader->header.cell_of[column]);
}

/* Takes a pass over the table, so it waits until a cell needs it. */
static void learn_decimal_marks(reader_t *reader)
{
    diagnostics_t silent = {0};
    csv_rows_t row;
    open_body(reader, &silent, &row);
    while (csv_rows_next(&row)) {
        for (column_t column = COLUMN_X; column < COLUMNS_DECISIVE; column++) {
            const char *cell = csv_rows_cell(&row, reader->header.cell_of[column]);
            cell_observe(&reader->marks, cell);
            reader->has_bare[column] |= !strpbrk(cell, ".,") && cell_is_number(cell);
        }
    }
    csv_rows_close(&row);
    reader->marks.comma_separated = reader->header.delimiter == ',';
    reader->marks_known = true;
}

static const char *to_plain(reader_t *reader, column_t column, bool whole, char plain[CELL_NUMBER_BYTES])
{
    const char *cell = cell_in(reader, column);
    if (!reader->marks_known && cell_is_ambiguous(cell))
        learn_decimal_marks(reader);
    cell_kind_t whole_kind = reader->has_bare[column] ? CELL_WHOLE_AMONG_BARE : CELL_WHOLE;
    return cell_to_plain(cell, whole ? whole_kind : CELL_DECIMAL, &reader->marks, plain);
}

static int64_t read_number(reader_t *reader, column_t column, const number_format_t *format, int64_t if_empty)
{
    const char *cell = cell_in(reader, column);
    int64_t value = if_empty;
    if (!*cell)
        return value;
    char plain[CELL_NUMBER_BYTES];
    const char *cause = to_plain(reader, column, format->decimals == 0, plain);
    if (!cause)
        cause = cell_cause(number_parse(plain, format, &value));
    char allowed[NUMBER_RANGE_BYTES];
    if (cause && column < COLUMNS_DECISIVE)
        diagnostics_error(reader->diagnostics, reader->row.where, "%s '%.80s' %s; it must be %s", column_name(column),
                          cell, cause, number_describe(allowed, format));
    else if (cause)
        diagnostics_warning(reader->diagnostics, reader->row.where,
                            "%s '%.80s' %s, so the template's is used; it must be %s", column_name(column), cell, cause,
                            number_describe(allowed, format));
    return value;
}

/* An id, a pack or an instance. 0 if the cell is empty or wrong. */
static uint64_t read_identifier(reader_t *reader, column_t column, uint64_t min)
{
    const char *cell = cell_in(reader, column);
    uint64_t value = 0;
    if (!*cell)
        return value;
    char plain[CELL_NUMBER_BYTES];
    const char *cause = cell_has_exponent(cell) ? CELL_HAS_EXPONENT : to_plain(reader, column, true, plain);
    if (!cause)
        cause = cell_cause(number_parse_id(plain, &value));
    if (!cause && value < min)
        cause = cell_cause(NUMBER_OUT_OF_RANGE);
    if (cause)
        diagnostics_error(reader->diagnostics, reader->row.where,
                          "%s '%.80s' %s; it must be a whole number from %" PRIu64 " to %" PRIu64 ", in digits",
                          column_name(column), cell, cause, min, UINT64_MAX);
    return value;
}

static uint64_t read_id(reader_t *reader)
{
    id_use_t use = {.line = reader->row.where.line, .counted = !*cell_in(reader, COLUMN_ID)};
    if (!use.counted)
        use.id = read_identifier(reader, COLUMN_ID, 1);
    else if (reader->next_id != 0)
        use.id = reader->next_id++;
    else
        diagnostics_error(reader->diagnostics, reader->row.where, "no id is left for this row; lower first_spawn_id");
    if (use.id != 0 && reader->header.cell_of[COLUMN_ID] != COLUMN_ABSENT)
        *VEC_ADD(&reader->ids) = use;
    return use.id;
}

static void read_spawn(reader_t *reader, spawn_t *spawn)
{
    memset(spawn, 0, sizeof *spawn);
    if (*cell_in(reader, COLUMN_TEMPLATE))
        spawn->template =
            (uint32_t)name_lookup_find(&reader->templates, reader->row.where, cell_in(reader, COLUMN_TEMPLATE));
    spawn->id = reader->request->is_for_map ? 0 : read_id(reader);
    spawn->has_own_id = !reader->request->is_for_map && *cell_in(reader, COLUMN_ID);
    spawn->position.x = (int32_t)read_number(reader, COLUMN_X, &position, 0);
    spawn->position.y = (int32_t)read_number(reader, COLUMN_Y, &position, 0);
    spawn->position.z = (int32_t)read_number(reader, COLUMN_Z, &position, 0);
    spawn->max_hp = read_number(reader, COLUMN_MAX_HP, &health, 0);
    spawn->level = (int32_t)read_number(reader, COLUMN_LEVEL, &level, -1);
    spawn->pack = read_identifier(reader, COLUMN_PACK, 0);
    spawn->instance = read_identifier(reader, COLUMN_INSTANCE, 0);
    spawn->wander_radius = (int32_t)read_number(reader, COLUMN_WANDER_RADIUS, &distance, -1);
    const char *route = cell_in(reader, COLUMN_ROUTE);
    spawn->route = *route ? name_lookup_find(&reader->routes, reader->row.where, route) : -1;
    for (column_t column = 0; column < COLUMNS_REQUIRED; column++) {
        if (!*cell_in(reader, column)) {
            diagnostics_error(reader->diagnostics, reader->row.where,
                              "%s is empty; every row needs a template, x and y", column_name(column));
            break;
        }
    }
}

static void report_long_row(const reader_t *reader, unsigned line)
{
    diagnostics_error(reader->diagnostics, (file_line_t){reader->request->path, line},
                      "the row has more cells than the header's %zu; %s", reader->header.width,
                      reader->header.delimiter == ','
                          ? "write numbers with no comma in them, and put quotes around text that has one"
                          : "give every column a heading");
}

/* A comma in a number moves the later cells along, and a file that was cut off ends within a row. */
static bool check_width(reader_t *reader)
{
    const csv_rows_t *row = &reader->row;
    for (size_t i = reader->header.width; i < csv_rows_width(row); i++) {
        if (*csv_rows_cell(row, i)) {
            report_long_row(reader, row->where.line);
            return false;
        }
    }
    unsigned *first = csv_rows_width(row) > reader->header.cell_count ? &reader->long_line : &reader->fitting_line;
    if (*first == 0)
        *first = row->where.line;
    if (csv_rows_width(row) < reader->header.width && row->at == row->end && row->end[-1] != '\n') {
        diagnostics_error(
            reader->diagnostics, row->where,
            "the file ends after %zu of this row's %zu cells, as if cut off; complete the row or end the line",
            csv_rows_width(row), reader->header.width);
        return false;
    }
    return true;
}

/* A lone run of # is a ruled line. In a column that we ignore, a # may be anything, such as a colour. */
static bool is_comment(const reader_t *reader)
{
    const char *first = csv_rows_cell(&reader->row, 0);
    if (*first != '#')
        return false;
    bool has_position = *cell_in(reader, COLUMN_X) && *cell_in(reader, COLUMN_Y);
    if (cell_is_failed_formula(first))
        return !has_position && !first[strspn(first, "#")];
    if (!has_position)
        return true;
    for (column_t column = 0; column < COLUMN_COUNT; column++) {
        if (reader->header.cell_of[column] == 0 && column != COLUMN_WANDER_RADIUS) {
            diagnostics_warning(reader->diagnostics, reader->row.where, "the row starts with # and is skipped");
            return true;
        }
    }
    return false;
}

static void read_rows(reader_t *reader, uint32_t capacity)
{
    size_t count = 0;
    while (csv_rows_next(&reader->row)) {
        if (spawn_header_take_repeat(&reader->header, &reader->row, reader->diagnostics) || is_comment(reader) ||
            !check_width(reader))
            continue;
        if (count == SPAWN_TABLE_ROWS_MAX)
            diagnostics_error(reader->diagnostics, reader->row.where,
                              "a table holds at most 12,000,000 spawns; have the game send the rest");
        else if (count == capacity)
            diagnostics_error(reader->diagnostics, reader->row.where,
                              "more spawns than the world's capacity of %" PRIu32 "; raise capacity in [world]",
                              capacity);
        spawn_t unkept;
        read_spawn(reader, ++count <= MIN(capacity, SPAWN_TABLE_ROWS_MAX) ? VEC_ADD(&reader->spawns) : &unkept);
        if (reader->request->wants_lines && reader->lines.count < reader->spawns.count)
            *VEC_ADD(&reader->lines) = reader->row.where.line;
    }
    /* A delimiter at the end of every row is a habit. On only some, it may be an empty cell that was moved along. */
    if (reader->header.delimiter == ',' && reader->long_line != 0 && reader->fitting_line != 0)
        report_long_row(reader, reader->long_line);
}

static int by_id_then_line(const void *left, const void *right)
{
    const id_use_t *a = left;
    const id_use_t *b = right;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static void report_repeated_ids(reader_t *reader)
{
    if (reader->ids.count < 2)
        return;
    qsort(reader->ids.at, reader->ids.count, sizeof(id_use_t), by_id_then_line);
    const id_use_t *first = reader->ids.at;
    for (const id_use_t *use = first + 1; use < reader->ids.at + reader->ids.count; use++) {
        if (use->id != first->id)
            first = use;
        else
            diagnostics_error(reader->diagnostics, (file_line_t){reader->request->path, use->line},
                              "id %" PRIu64 " is repeated from line %u; %s", use->id, first->line,
                              use->counted || first->counted
                                  ? "rows without an id count up from first_spawn_id, so change that"
                                  : "each row needs its own");
    }
}

spawntable_t spawntable_read(const textfile_t *file, const spawntable_request_t *request)
{
    reader_t reader = {.request = request, .diagnostics = request->diagnostics, .next_id = request->first_id};
    const char *const unwanted[COLUMN_COUNT] = {
        [COLUMN_ID] = request->is_for_map ? "`open` gives a map's spawns their ids" : NULL,
        [COLUMN_INSTANCE] = request->is_for_map ? "`open` gives a map's spawns their instance" : NULL,
        [COLUMN_ROUTE] = request->settings->route_count == 0 ? "the world has no [route.NAME]" : NULL,
    };
    if (!spawn_header_find(file, request->path, unwanted, reader.diagnostics, &reader.header))
        return (spawntable_t){0};
    reader.templates = name_lookup_of_templates(request->settings, request->fallback, reader.diagnostics);
    reader.routes = name_lookup_of_routes(request->settings, reader.diagnostics);
    open_body(&reader, reader.diagnostics, &reader.row);
    read_rows(&reader, request->settings->capacity);
    report_repeated_ids(&reader);
    if (reader.spawns.count == 0 && reader.diagnostics->errors == 0)
        diagnostics_warning(reader.diagnostics, (file_line_t){request->path, 0},
                            "the table has no rows below its header");

    spawntable_t table = {reader.spawns.at, reader.spawns.count, reader.templates.fallback_count, reader.lines.at};
    csv_rows_close(&reader.row);
    name_lookup_free(&reader.templates);
    name_lookup_free(&reader.routes);
    VEC_FREE(&reader.ids);
    return table;
}
