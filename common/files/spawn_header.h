/* Finds a spawn table's header below any title, and from it the delimiter and where each column is. */
#ifndef COMMON_FILES_SPAWN_HEADER_H
#define COMMON_FILES_SPAWN_HEADER_H

#include "common/base/number.h"
#include "common/files/csv_rows.h"
#include "common/files/textfile.h"

typedef enum {
    COLUMN_TEMPLATE,
    COLUMN_X,
    COLUMN_Y,
    COLUMN_ID,
    COLUMN_Z,
    COLUMN_MAX_HP,
    COLUMN_LEVEL,
    COLUMN_PACK,
    COLUMN_INSTANCE,
    COLUMN_WANDER_RADIUS,
    COLUMN_ROUTE,
    COLUMN_COUNT,
    COLUMNS_REQUIRED = COLUMN_ID, /* those before it */
    /* Release 1.0.0 ignored the columns from here on, so a table may use their headings for something else. They have
     * no say in how the rest of it is read. */
    COLUMNS_DECISIVE = COLUMN_WANDER_RADIUS,
} column_t;

enum { HEADER_LINE_MAX = 100 };

#define COLUMN_ABSENT SIZE_MAX

typedef struct {
    const char *body; /* the text below the header */
    size_t body_bytes;
    file_line_t body_start;
    char delimiter;
    size_t width;                  /* up to the last heading */
    size_t cell_count;             /* with any empty cells after that */
    size_t cell_of[COLUMN_COUNT];  /* or COLUMN_ABSENT */
    size_t named_in[COLUMN_COUNT]; /* the same, but also for an unwanted column */
} spawn_header_t;

const char *column_name(column_t column);

/* Warns of columns that will be ignored, and reports repeated ones and spawns above the header. `unwanted` has, for
 * each column, NULL or why this table cannot use it. Reports why and returns false if there is no header. */
bool spawn_header_find(const textfile_t *file, const char *path, const char *const unwanted[COLUMN_COUNT],
                       diagnostics_t *diagnostics, spawn_header_t *header);

/* Whether this row is the same header again, as where two tables were joined. If so, a column that is not decisive and
 * that the row does not repeat is absent from here on. */
bool spawn_header_take_repeat(spawn_header_t *header, const csv_rows_t *row, diagnostics_t *diagnostics);

#endif
