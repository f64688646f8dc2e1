#include "common/files/csv_rows.h"

#include "common/files/textfile.h"

#include <string.h>

/* With CSV_REPALL_NL every line end outside quotes ends a row, even an empty one. */
#define STRICT (CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL)

/* libcsv grows its buffer by this much at a time, so a small step would make a huge cell take quadratic time. */
enum { CELL_GROWTH_BYTES = 1 << 16 };

static void *grow_cell(void *cell, size_t bytes)
{
    return must_realloc(cell, bytes, 1);
}

void csv_rows_open(csv_rows_t *rows, const char *text, size_t bytes, file_line_t where, char delimiter,
                   diagnostics_t *diagnostics)
{
    *rows = (csv_rows_t){.where = where, .at = text, .end = text + bytes, .next_line = where.line};
    rows->diagnostics = diagnostics;
    csv_init(&rows->parser, STRICT);
    csv_set_delim(&rows->parser, (unsigned char)delimiter);
    csv_set_realloc_func(&rows->parser, grow_cell);
    csv_set_blk_size(&rows->parser, CELL_GROWTH_BYTES);
}

void csv_rows_close(csv_rows_t *rows)
{
    csv_free(&rows->parser);
    VEC_FREE(&rows->text);
    VEC_FREE(&rows->starts);
}

static void take_cell(void *cell, size_t bytes, void *context)
{
    csv_rows_t *rows = context;
    if (rows->starts.count == CSV_ROW_CELLS_MAX) {
        rows->too_wide = true;
        return;
    }
    VEC_RESERVE(&rows->text, rows->text.count + bytes + 1);
    char *copy = rows->text.at + rows->text.count;
    if (bytes != 0)
        memcpy(copy, cell, bytes);
    copy[bytes] = '\0';
    rows->text.count += bytes + 1;
    *VEC_ADD(&rows->starts) = (size_t)(text_trim(copy) - rows->text.at);
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((csv_rows_t *)context)->ended = true;
}

/* Strict parsing keeps one lost quote from swallowing the rows below. On a row's first line nothing has been swallowed,
 * so a stray quote there, as in 6" tall, is only text. */
static bool feed(csv_rows_t *rows, const char *at, const char *end)
{
    while (at < end) {
        at += csv_parse(&rows->parser, at, (size_t)(end - at), take_cell, end_row, rows);
        if (at == end)
            break;
        if (*at != '"' || rows->next_line != rows->where.line + 1)
            return false;
        csv_set_opts(&rows->parser, 0);
        at += csv_parse(&rows->parser, at, 1, take_cell, end_row, rows);
        csv_set_opts(&rows->parser, STRICT);
    }
    return true;
}

/* Reads one line, or more while a quoted cell is open. */
static bool read_row(csv_rows_t *rows)
{
    rows->where.line = rows->next_line;
    rows->text.count = rows->starts.count = 0;
    rows->ended = rows->too_wide = false;
    do {
        const char *line = rows->at;
        const char *line_end = memchr(line, '\n', (size_t)(rows->end - line));
        rows->at = line_end ? line_end + 1 : rows->end;
        rows->next_line++;
        if (!feed(rows, line, rows->at))
            return false;
    } while (!rows->ended && rows->at < rows->end);
    return rows->ended || csv_fini(&rows->parser, take_cell, end_row, rows) == 0;
}

static bool is_blank(const csv_rows_t *rows)
{
    for (size_t i = 0; i < csv_rows_width(rows); i++)
        if (*csv_rows_cell(rows, i))
            return false;
    return true;
}

bool csv_rows_next(csv_rows_t *rows)
{
    while (rows->at < rows->end) {
        if (!read_row(rows)) {
            diagnostics_error(
                rows->diagnostics, rows->where,
                "a quoted cell is not closed properly; end it with \", and write a quote inside it as \"\"");
            csv_set_opts(&rows->parser, 0); /* so that csv_fini drops the broken row */
            csv_fini(&rows->parser, NULL, NULL, NULL);
            csv_set_opts(&rows->parser, STRICT);
        } else if (rows->too_wide) {
            diagnostics_error(rows->diagnostics, rows->where, "the row has too many cells; the limit is %d",
                              CSV_ROW_CELLS_MAX);
        } else if (!is_blank(rows)) {
            return true;
        }
    }
    return false;
}
