/* An array of structs as a run of numbers: how many rows, how many columns, and then the cells. Records are made of
 * these (see proto/records.proto). */
#ifndef ZONEWORKER_STATE_WORD_TABLE_H
#define ZONEWORKER_STATE_WORD_TABLE_H

#include "common/base/units.h"
#include "common/base/vec.h"

#include <stdbool.h>

typedef VEC(uint64_t) words_t;

/* A coordinate is stored as twice its size, less one if it is negative. */
typedef struct {
    size_t offset, bytes;
    uint64_t max; /* as stored */
    bool coordinate;
} word_column_t;

typedef struct {
    const word_column_t *columns;
    size_t column_count, item_bytes, rows_max;
    size_t first_width; /* how many of its columns format 1 had: those are always written */
} word_table_t;

/* A `max` of 0 makes it a coordinate. */
#define WORD_COLUMN(type, field, max)                                                                                  \
    {                                                                                                                  \
        offsetof(type, field), sizeof(((type *)0)->field), (max) ? (max) : 2 * (uint64_t)POSITION_MAX, !(max)          \
    }
#define WORD_TABLE(type, columns, rows_max, first_width)                                                               \
    {                                                                                                                  \
        columns, COUNT_OF(columns), sizeof(type), rows_max, first_width                                                \
    }

/* Appends to `words`. */
void word_table_write(const word_table_t *table, const void *items, size_t rows, words_t *words);

typedef struct {
    const uint64_t *words;
    size_t left;
    size_t width; /* of the table being read */
    bool sound;
} word_reader_t;

/* The number of rows in the next table, all of which are there. Past the last word, tables are empty. */
size_t word_table_read_shape(word_reader_t *reader, const word_table_t *table);
/* Columns that were not written are 0. */
void word_table_read_cells(word_reader_t *reader, const word_table_t *table, void *items, size_t rows);

#endif
