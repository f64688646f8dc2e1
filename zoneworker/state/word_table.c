#include "zoneworker/state/word_table.h"

#include "common/base/debug.h"
#include "common/base/unsigned.h"

#include <string.h>

static uint64_t load(const word_column_t *column, const uint8_t *item)
{
    const void *field = item + column->offset;
    if (column->coordinate) {
        int64_t value = *(const int32_t *)field;
        return (uint64_t)(value < 0 ? -2 * value - 1 : 2 * value);
    }
    return unsigned_load(field, column->bytes);
}

static void store(const word_column_t *column, uint8_t *item, uint64_t word)
{
    void *field = item + column->offset;
    if (column->coordinate)
        *(int32_t *)field = word % 2 ? -(int32_t)(word / 2) - 1 : (int32_t)(word / 2);
    else
        unsigned_store(field, column->bytes, word);
}

/* Later columns are written only up to the last that is in use, so that adding one changes no record that lacks it. */
static size_t width_in_use(const word_table_t *table, const uint8_t *items, size_t rows)
{
    for (size_t width = table->column_count; width > table->first_width; width--) {
        for (size_t row = 0; row < rows; row++) {
            if (load(&table->columns[width - 1], items + row * table->item_bytes))
                return width;
        }
    }
    return table->first_width;
}

void word_table_write(const word_table_t *table, const void *items, size_t rows, words_t *words)
{
    size_t width = width_in_use(table, items, rows);
    VEC_RESERVE(words, words->count + 2 + rows * width);
    uint64_t *word = words->at + words->count;
    *word++ = rows;
    if (rows)
        *word++ = width;
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < width; i++) {
            *word++ = load(&table->columns[i], (const uint8_t *)items + row * table->item_bytes);
            DEBUG_ASSERT(word[-1] <= table->columns[i].max);
        }
    }
    words->count = (size_t)(word - words->at);
}

static uint64_t next_word(word_reader_t *reader)
{
    if (!reader->left)
        return 0;
    reader->left--;
    return *reader->words++;
}

size_t word_table_read_shape(word_reader_t *reader, const word_table_t *table)
{
    uint64_t rows = next_word(reader);
    if (!rows)
        return 0;
    reader->width = next_word(reader);
    reader->sound &= rows <= table->rows_max && reader->width && reader->width <= table->column_count &&
                     rows * reader->width <= reader->left;
    return reader->sound ? rows : 0;
}

void word_table_read_cells(word_reader_t *reader, const word_table_t *table, void *items, size_t rows)
{
    for (size_t row = 0; row < rows; row++) {
        uint8_t *item = memset((uint8_t *)items + row * table->item_bytes, 0, table->item_bytes);
        for (size_t i = 0; i < reader->width; i++) {
            uint64_t word = next_word(reader);
            reader->sound &= word <= table->columns[i].max;
            store(&table->columns[i], item, MIN(word, table->columns[i].max));
        }
    }
}
