/* Splits delimited text into rows of cells, with libcsv, and tells the line on which each row starts. */
#ifndef COMMON_FILES_CSV_ROWS_H
#define COMMON_FILES_CSV_ROWS_H

#include "common/base/vec.h"
#include "common/files/diagnostics.h"

#include <csv.h>

enum { CSV_ROW_CELLS_MAX = 16384 };

typedef struct {
    file_line_t where; /* of the row that was read last */
    const char *at;    /* the start of the next line */
    const char *end;
    unsigned next_line;
    diagnostics_t *diagnostics;
    struct csv_parser parser;
    VEC(char) text;     /* the row's cells, each terminated */
    VEC(size_t) starts; /* of each in `text` */
    bool ended, too_wide;
} csv_rows_t;

/* `where` is that of the first byte. The text must have plain line ends, and last until csv_rows_close. */
void csv_rows_open(csv_rows_t *rows, const char *text, size_t bytes, file_line_t where, char delimiter,
                   diagnostics_t *diagnostics);
void csv_rows_close(csv_rows_t *rows);

/* Moves to the next row that has anything in it. Rows with broken quotes or too many cells are reported and skipped. */
bool csv_rows_next(csv_rows_t *rows);

static inline size_t csv_rows_width(const csv_rows_t *rows)
{
    return rows->starts.count;
}

/* Trimmed, and empty beyond the row's end. It lasts until the next row. */
static inline const char *csv_rows_cell(const csv_rows_t *rows, size_t index)
{
    return index < rows->starts.count ? rows->text.at + rows->starts.at[index] : "";
}

#endif
