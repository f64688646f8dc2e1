/* Splits delimited text into rows of cells, with libcsv, and tells the line on which each row starts. */
#ifndef COMMON_FILES_ROWS_H
#define COMMON_FILES_ROWS_H

#include "common/files/report.h"
#include "common/vec.h"

#include <csv.h>

enum { ROW_CELLS_MAX = 16384 };

typedef struct {
    place_t place;  /* of the row that was read last */
    const char *at; /* the start of the next line */
    const char *end;
    unsigned next_line;
    report_t *report;
    struct csv_parser parser;
    VEC(char) text;     /* the row's cells, each terminated */
    VEC(size_t) starts; /* of each in `text` */
    bool ended, too_wide;
} rows_t;

/* `place` is that of the first byte. The text must have plain line ends, and last until rows_close. */
void rows_open(rows_t *rows, const char *text, size_t bytes, place_t place, char delimiter, report_t *report);
void rows_close(rows_t *rows);

/* Moves to the next row that has anything in it. Rows with broken quotes or too many cells are reported and skipped. */
bool rows_next(rows_t *rows);

static inline size_t rows_width(const rows_t *rows)
{
    return rows->starts.count;
}

/* Trimmed, and empty beyond the row's end. It lasts until the next row. */
static inline const char *rows_cell(const rows_t *rows, size_t index)
{
    return index < rows->starts.count ? rows->text.at + rows->starts.at[index] : "";
}

#endif
