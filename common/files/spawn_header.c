#include "common/files/spawn_header.h"

#include "common/base/nearest.h"
#include "common/base/units.h"
#include "common/files/cell.h"
#include "common/model/names.h"

#include <string.h>

#define COLUMN_RULE                                                                                                    \
    "the columns are template, x, y and optionally id, z, max_hp (or hp), level, pack, instance, wander_radius, route"

enum { HEADER_BYTES_MAX = 1 << 20 };

/* One line, split at one delimiter. */
typedef struct {
    const char *text;
    size_t bytes;
    file_line_t where;
    char delimiter;
    int required, known; /* how many columns it names */
} candidate_t;

const char *column_name(column_t column)
{
    static const char *const names[] = {"template",      "x",    "y", "id", "z", "max_hp", "level", "pack", "instance",
                                        "wander_radius", "route"};
    return names[column];
}

/* COLUMN_COUNT for a heading that names none. A # may come first, as some programs write a header. */
static column_t column_of(const char *heading)
{
    char squashed[NAME_BYTES];
    if (!name_squash(heading + (*heading == '#'), squashed))
        return COLUMN_COUNT;
    if (strcmp(squashed, "hp") == 0 || strcmp(squashed, "maxhp") == 0)
        return COLUMN_MAX_HP;
    if (strcmp(squashed, "wanderradius") == 0)
        return COLUMN_WANDER_RADIUS;
    column_t column = 0;
    while (column < COLUMN_COUNT && strcmp(squashed, column_name(column)) != 0)
        column++;
    return column;
}

static void score(candidate_t *candidate)
{
    diagnostics_t silent = {0};
    csv_rows_t row;
    csv_rows_open(&row, candidate->text, candidate->bytes, candidate->where, candidate->delimiter, &silent);
    bool named[COLUMN_COUNT + 1] = {0};
    if (csv_rows_next(&row) && row.where.line == candidate->where.line)
        for (size_t i = 0; i < csv_rows_width(&row); i++)
            named[column_of(csv_rows_cell(&row, i))] = true;
    csv_rows_close(&row);
    for (column_t column = 0; column < COLUMNS_DECISIVE; column++) {
        candidate->required += named[column] && column < COLUMNS_REQUIRED;
        candidate->known += named[column];
    }
}

/* The first line that names every required column, or else the one that comes nearest. A comment that lists the columns
 * counts only if no other line does. */
static candidate_t best_candidate(const textfile_t *file, const char *path)
{
    candidate_t best = {.text = "", .where = {path, 1}};
    const char *end = file->text + file->bytes;
    const char *line = file->text;
    for (unsigned number = 1; number <= HEADER_LINE_MAX && line < end; number++) {
        size_t bytes = MIN((size_t)(end - line), HEADER_BYTES_MAX);
        for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
            candidate_t candidate = {line, bytes, {path, number}, *delimiter, .required = 0};
            score(&candidate);
            bool better =
                candidate.required != best.required ? candidate.required > best.required : candidate.known > best.known;
            if (better || (candidate.required == COLUMNS_REQUIRED && *best.text == '#'))
                best = candidate;
        }
        if (best.required == COLUMNS_REQUIRED && *best.text != '#')
            break;
        line = strchrnul(line, '\n') + 1;
    }
    return best;
}

static void warn_of_extra_column(const spawn_header_t *header, const csv_rows_t *row, size_t index,
                                 diagnostics_t *diagnostics)
{
    nearest_t nearest = {.word = csv_rows_cell(row, index)};
    for (column_t column = 0; column < COLUMN_COUNT; column++)
        if (header->named_in[column] == COLUMN_ABSENT)
            nearest_offer(&nearest, column_name(column));
    char suggestion[SUGGESTION_BYTES];
    if (*nearest.word)
        diagnostics_warning(diagnostics, row->where, "the column '%.80s' is ignored%s; " COLUMN_RULE, nearest.word,
                            name_suggest(suggestion, &nearest));
    else
        diagnostics_warning(diagnostics, row->where, "column %zu has no name and is ignored", index + 1);
}

static void report_twin(const csv_rows_t *row, size_t index, column_t column, diagnostics_t *diagnostics,
                        spawn_header_t *header)
{
    const char *first = csv_rows_cell(row, header->named_in[column]);
    if (column < COLUMNS_DECISIVE) {
        diagnostics_error(diagnostics, row->where, "the columns '%.80s' and '%.80s' both give %s; keep one of them",
                          first, csv_rows_cell(row, index), column_name(column));
        return;
    }
    diagnostics_warning(diagnostics, row->where,
                        "the columns '%.80s' and '%.80s' both give %s, and are ignored; keep one of them", first,
                        csv_rows_cell(row, index), column_name(column));
    header->cell_of[column] = COLUMN_ABSENT;
}

static void find_columns(const csv_rows_t *row, const char *const unwanted[COLUMN_COUNT], diagnostics_t *diagnostics,
                         spawn_header_t *header)
{
    for (column_t column = 0; column < COLUMN_COUNT; column++)
        header->cell_of[column] = header->named_in[column] = COLUMN_ABSENT;
    for (size_t i = 0; i < csv_rows_width(row); i++) {
        column_t column = column_of(csv_rows_cell(row, i));
        if (*csv_rows_cell(row, i))
            header->width = i + 1;
        if (column == COLUMN_COUNT)
            continue;
        if (header->named_in[column] != COLUMN_ABSENT) {
            report_twin(row, i, column, diagnostics, header);
            continue;
        }
        header->named_in[column] = i;
        if (unwanted[column])
            diagnostics_warning(diagnostics, row->where, "the column '%.80s' is ignored, since %s",
                                csv_rows_cell(row, i), unwanted[column]);
        else
            header->cell_of[column] = i;
    }
    for (size_t i = 0; i < header->width; i++)
        if (column_of(csv_rows_cell(row, i)) == COLUMN_COUNT)
            warn_of_extra_column(header, row, i, diagnostics);
    for (column_t column = 0; column < COLUMNS_REQUIRED; column++)
        if (header->cell_of[column] == COLUMN_ABSENT)
            diagnostics_error(diagnostics, row->where, "the header has no column '%s'; " COLUMN_RULE,
                              column_name(column));
}

static bool looks_like_spawn(const spawn_header_t *header, const csv_rows_t *row)
{
    const char *first = csv_rows_cell(row, 0);
    return (*first != '#' || cell_is_failed_formula(first)) && *csv_rows_cell(row, header->cell_of[COLUMN_TEMPLATE]) &&
           cell_is_number(csv_rows_cell(row, header->cell_of[COLUMN_X])) &&
           cell_is_number(csv_rows_cell(row, header->cell_of[COLUMN_Y]));
}

/* Sorting a sheet can move its header down. Each line is read alone, since a title may have a stray quote. */
static void report_spawns_above(const textfile_t *file, const candidate_t *found, const spawn_header_t *header,
                                diagnostics_t *diagnostics)
{
    diagnostics_t silent = {0};
    file_line_t where = {found->where.file, 1};
    for (const char *line = file->text; line < found->text; where.line++) {
        const char *next = strchrnul(line, '\n') + 1;
        csv_rows_t row;
        csv_rows_open(&row, line, (size_t)(next - line), where, header->delimiter, &silent);
        if (csv_rows_next(&row) && looks_like_spawn(header, &row))
            diagnostics_error(diagnostics, where,
                              "this looks like a spawn, but is above the header on line %u; move the header up, or "
                              "start the row with #",
                              found->where.line);
        csv_rows_close(&row);
        line = next;
    }
}

bool spawn_header_find(const textfile_t *file, const char *path, const char *const unwanted[COLUMN_COUNT],
                       diagnostics_t *diagnostics, spawn_header_t *header)
{
    candidate_t best = best_candidate(file, path);
    if (best.known == 0) {
        diagnostics_error(diagnostics, best.where,
                          "no header in the first %d lines; " COLUMN_RULE ", with commas, semicolons or tabs between",
                          HEADER_LINE_MAX);
        return false;
    }
    csv_rows_t row;
    csv_rows_open(&row, best.text, best.bytes, best.where, best.delimiter, diagnostics);
    csv_rows_next(&row);
    *header = (spawn_header_t){
        .body = row.at,
        .body_bytes = (size_t)(file->text + file->bytes - row.at),
        .body_start = {path, row.next_line},
        .delimiter = best.delimiter,
    };
    find_columns(&row, unwanted, diagnostics, header);
    header->cell_count = csv_rows_width(&row);
    csv_rows_close(&row);
    if (best.required != COLUMNS_REQUIRED)
        return false;
    report_spawns_above(file, &best, header, diagnostics);
    return true;
}

static bool is_repeated(const spawn_header_t *header, const csv_rows_t *row)
{
    if (!strpbrk(csv_rows_cell(row, header->cell_of[COLUMN_X]), "xX")) /* quick, for every row of data */
        return false;
    size_t known = 0;
    for (column_t column = 0; column < COLUMNS_DECISIVE; column++) {
        size_t cell = header->named_in[column];
        if (cell != COLUMN_ABSENT && column_of(csv_rows_cell(row, cell)) != column)
            return false;
        known += cell != COLUMN_ABSENT;
    }
    for (size_t i = 0; i < csv_rows_width(row); i++)
        known -= column_of(csv_rows_cell(row, i)) < COLUMNS_DECISIVE;
    return known == 0;
}

bool spawn_header_take_repeat(spawn_header_t *header, const csv_rows_t *row, diagnostics_t *diagnostics)
{
    if (!is_repeated(header, row))
        return false;
    for (column_t column = COLUMNS_DECISIVE; column < COLUMN_COUNT; column++) {
        if (header->cell_of[column] != COLUMN_ABSENT &&
            column_of(csv_rows_cell(row, header->cell_of[column])) != column) {
            diagnostics_warning(diagnostics, row->where,
                                "this header lacks %s where the first has it, so that column is ignored from here on",
                                column_name(column));
            header->cell_of[column] = COLUMN_ABSENT;
        }
    }
    return true;
}
