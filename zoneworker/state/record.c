#include "zoneworker/state/record.h"

#include "common/base/unsigned.h"

#include <string.h>

/* A coordinate is stored as twice its size, less one if it is negative. */
typedef struct {
    size_t offset, bytes;
    uint64_t max; /* as stored */
    bool coordinate;
} column_t;

typedef struct {
    const column_t *columns;
    size_t column_count, item_bytes, rows_max;
    size_t first_width; /* how many of its columns format 1 had: those are always written */
} table_t;

#define COLUMN(type, field, max)                                                                                       \
    {                                                                                                                  \
        offsetof(type, field), sizeof(((type *)0)->field), max, false                                                  \
    }
#define COORDINATE(type, field)                                                                                        \
    {                                                                                                                  \
        offsetof(type, field), sizeof(int32_t), 2 * (uint64_t)POSITION_MAX, true                                       \
    }
#define TABLE(type, columns, rows_max, first_width)                                                                    \
    {                                                                                                                  \
        columns, COUNT_OF(columns), sizeof(type), rows_max, first_width                                                \
    }
#define ROW(field, max) COLUMN(struct image_head, row.field, max)
#define ROW_POINT(field)                                                                                               \
    COORDINATE(struct image_head, row.field.x), COORDINATE(struct image_head, row.field.y),                            \
        COORDINATE(struct image_head, row.field.z)
#define HEAD(field, max) COLUMN(struct image_head, field, max)
#define AS_VALUE_COLUMN(name, type, max, ...) COLUMN(rare_t, name, max),
#define AS_TIMER_COLUMN(name, ...) COLUMN(rare_t, name, TICK_NEVER),
#define AS_ITEM_COLUMN(name, type, max) COLUMN(item_t, name, max),

/* The order of the columns is the stored format: add only at the end. */
/* clang-format off */
static const column_t head_columns[] = {
    ROW(id, UINT64_MAX), ROW(template, TEMPLATES_MAX), HEAD(faction, FACTIONS_MAX - 1), HEAD(flags, (1 << FLAG_BITS) - 1),
    HEAD(state, STATE_DEAD), ROW(hp, AMOUNT_MAX), ROW(max_hp, AMOUNT_MAX), ROW(level, LEVEL_MAX),
    ROW(instance, UINT64_MAX), ROW_POINT(position), ROW_POINT(home), ROW_POINT(origin),
    HEAD(target_id, UINT64_MAX), ROW(tap, UINT64_MAX), ROW(born, TICK_NEVER),
    ROW(since, TICK_NEVER), ROW(until, TICK_NEVER), ROW(swing_at, TICK_NEVER), ROW(target_reason, UINT8_MAX),
    ROW(homing_reason, UINT8_MAX),
};
static const column_t rare_columns[] = {RARE_STATE(AS_VALUE_COLUMN, AS_TIMER_COLUMN, SKIP_ROW)};
static const column_t entry_columns[] = {
    COLUMN(named_entry_t, id, UINT64_MAX), COLUMN(named_entry_t, entry.threat, THREAT_MAX),
    COLUMN(named_entry_t, entry.credit, INT64_MAX), COLUMN(named_entry_t, entry.added, TICK_NEVER),
    COLUMN(named_entry_t, entry.renewed, TICK_NEVER), COLUMN(named_entry_t, entry.kept, TICK_NEVER),
};
static const column_t marks_columns[] = {
    COLUMN(marks_t, until[MARK_FIXATE], TICK_NEVER), COLUMN(marks_t, until[MARK_TAUNT], TICK_NEVER),
    COLUMN(marks_t, until[MARK_DETAUNT], TICK_NEVER), COLUMN(marks_t, until[MARK_UNREACHABLE], TICK_NEVER),
    COLUMN(marks_t, order[MARK_FIXATE], UINT64_MAX), COLUMN(marks_t, order[MARK_TAUNT], UINT64_MAX),
};
static const column_t hater_columns[] = {{0, sizeof(uint64_t), UINT64_MAX, false}};
/* clang-format on */

enum { HATES_MAX = 4096 };

static const table_t head_table = TABLE(struct image_head, head_columns, 1, 26);
static const table_t rare_table = TABLE(rare_t, rare_columns, 1, 18);
static const table_t entry_table = TABLE(named_entry_t, entry_columns, HATES_MAX, 6);
static const table_t marks_table = TABLE(marks_t, marks_columns, HATES_MAX, 6);
static const table_t hater_table = TABLE(uint64_t, hater_columns, CAPACITY_MAX, 1);

/* Format 1 had the lists up to `cooldowns`, with two columns each. */
#define IS_OF_FORMAT_1(list) (offsetof(rare_t, list) <= offsetof(rare_t, cooldowns))

#define AS_LIST_TABLE(name, item, most, ...)                                                                           \
    static const table_t *name##_table(void)                                                                           \
    {                                                                                                                  \
        typedef item##_t item_t;                                                                                       \
        static const column_t columns[] = {ITEM_##item(AS_ITEM_COLUMN)};                                               \
        static const table_t table = TABLE(item_t, columns, most, IS_OF_FORMAT_1(name) ? 2 : 1);                       \
        return &table;                                                                                                 \
    }
RARE_STATE(SKIP_ROW, SKIP_ROW, AS_LIST_TABLE)

void image_free(image_t *image)
{
    VEC_FREE(&image->hates);
    VEC_FREE(&image->marks);
    VEC_FREE(&image->haters);
#define FREE_LIST(name, ...) VEC_FREE(&image->name);
    RARE_STATE(SKIP_ROW, SKIP_ROW, FREE_LIST)
}

static uint64_t load(const column_t *column, const uint8_t *item)
{
    const void *field = item + column->offset;
    if (column->coordinate) {
        int64_t value = *(const int32_t *)field;
        return (uint64_t)(value < 0 ? -2 * value - 1 : 2 * value);
    }
    return unsigned_load(field, column->bytes);
}

static void store(const column_t *column, uint8_t *item, uint64_t word)
{
    void *field = item + column->offset;
    if (column->coordinate)
        *(int32_t *)field = word % 2 ? -(int32_t)(word / 2) - 1 : (int32_t)(word / 2);
    else
        unsigned_store(field, column->bytes, word);
}

/* Later columns are written only up to the last that is in use, so that adding one changes no record that lacks it. */
static size_t width_in_use(const table_t *table, const uint8_t *items, size_t rows)
{
    for (size_t width = table->column_count; width > table->first_width; width--) {
        for (size_t row = 0; row < rows; row++) {
            if (load(&table->columns[width - 1], items + row * table->item_bytes))
                return width;
        }
    }
    return table->first_width;
}

static void write_table(const table_t *table, const void *items, size_t rows, words_t *words)
{
    size_t width = width_in_use(table, items, rows);
    VEC_RESERVE(words, words->count + 2 + rows * width);
    uint64_t *word = words->at + words->count;
    *word++ = rows;
    if (rows)
        *word++ = width;
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < width; i++)
            *word++ = load(&table->columns[i], (const uint8_t *)items + row * table->item_bytes);
    }
    words->count = (size_t)(word - words->at);
}

/* Likewise, later tables are written only up to the last that has a row. */
void record_write(const image_t *image, words_t *words)
{
    struct image_head head = image->head;
    head.flags = head.row.flags;
    head.state = head.row.state;
    head.faction = head.row.faction;
    write_table(&head_table, &head, 1, words);
    write_table(&rare_table, &image->rare, image->has_rare, words);
    write_table(&entry_table, image->hates.at, image->hates.count, words);
    write_table(&marks_table, image->marks.at, image->marks.count, words);
    write_table(&hater_table, image->haters.at, image->haters.count, words);
    size_t end = 0;
#define WRITE_LIST(name, ...)                                                                                          \
    write_table(name##_table(), image->name.at, image->name.count, words);                                             \
    end = image->name.count || IS_OF_FORMAT_1(name) ? words->count : end;
    RARE_STATE(SKIP_ROW, SKIP_ROW, WRITE_LIST)
    words->count = end;
}

typedef struct {
    const uint64_t *words;
    size_t left;
    size_t width; /* of the table being read */
    bool sound;
} reader_t;

static uint64_t next_word(reader_t *reader)
{
    if (!reader->left)
        return 0;
    reader->left--;
    return *reader->words++;
}

/* The number of rows in the next table, all of which are there. */
static size_t read_shape(reader_t *reader, const table_t *table)
{
    uint64_t rows = next_word(reader);
    if (!rows)
        return 0;
    reader->width = next_word(reader);
    reader->sound &= rows <= table->rows_max && reader->width && reader->width <= table->column_count &&
                     rows * reader->width <= reader->left;
    return reader->sound ? rows : 0;
}

static void read_cells(reader_t *reader, const table_t *table, void *items, size_t rows)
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

#define READ_LIST(reader, table, vec)                                                                                  \
    ((vec)->count = read_shape(reader, table), VEC_RESERVE(vec, (vec)->count),                                         \
     read_cells(reader, table, (vec)->at, (vec)->count))

static bool could_exist(const image_t *image, const settings_t *settings)
{
    const entity_t *row = &image->head.row;
    bool lists_target = !image->head.target_id;
    for (size_t i = 0; i < image->hates.count; i++)
        lists_target |= image->hates.at[i].id == image->head.target_id;
    return row->id && row->flags & IS_PRESENT &&
           row->template <settings->template_count && row->faction < settings->faction_count &&
                          settings->templates[row->template].player == ((row->flags & IS_PLAYER) != 0) && row->max_hp &&
                          row->hp <= row->max_hp && lists_target &&
                          (!image->marks.count || image->marks.count == image->hates.count);
}

bool record_read(const uint64_t *words, size_t count, const settings_t *settings, image_t *image)
{
    reader_t reader = {words, count, 0, true};
    if (!read_shape(&reader, &head_table))
        return false;
    read_cells(&reader, &head_table, &image->head, 1);
    image->head.row.flags = image->head.flags & ((1U << FLAG_BITS) - 1);
    image->head.row.state = image->head.state & 3U;
    image->head.row.faction = image->head.faction;
    image->has_rare = read_shape(&reader, &rare_table);
    read_cells(&reader, &rare_table, &image->rare, image->has_rare);
    READ_LIST(&reader, &entry_table, &image->hates);
    READ_LIST(&reader, &marks_table, &image->marks);
    READ_LIST(&reader, &hater_table, &image->haters);
#define READ_RARE_LIST(name, ...) READ_LIST(&reader, name##_table(), &image->name);
    RARE_STATE(SKIP_ROW, SKIP_ROW, READ_RARE_LIST)
    return reader.sound && !reader.left && could_exist(image, settings);
}
