#include "zoneworker/state/record.h"

#define ROW(field, max) WORD_COLUMN(struct image_head, row.field, max)
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define ROW_POINT(field) ROW(field.x, COORDINATE), ROW(field.y, COORDINATE), ROW(field.z, COORDINATE)
#define HEAD(field, max) WORD_COLUMN(struct image_head, field, max)
#define AS_VALUE_COLUMN(name, type, max, ...) WORD_COLUMN(rare_t, name, max),
#define AS_TIMER_COLUMN(name, ...) WORD_COLUMN(rare_t, name, TICK_NEVER),
#define AS_ITEM_COLUMN(name, type, max) WORD_COLUMN(item_t, name, max),

/* The order of the columns is the stored format: add only at the end. */
/* clang-format off */
static const word_column_t head_columns[] = {
    ROW(id, UINT64_MAX), ROW(template, TEMPLATES_MAX), HEAD(faction, FACTIONS_MAX - 1),
    HEAD(flags, (1 << FLAG_BITS) - 1), HEAD(state, STATE_DEAD), ROW(hp, AMOUNT_MAX), ROW(max_hp, AMOUNT_MAX), ROW(level, LEVEL_MAX),
    ROW(instance, UINT64_MAX), ROW_POINT(position), ROW_POINT(home), ROW_POINT(origin),
    HEAD(target_id, UINT64_MAX), ROW(tap, UINT64_MAX), ROW(born, TICK_NEVER),
    ROW(since, TICK_NEVER), ROW(until, TICK_NEVER), ROW(swing_at, TICK_NEVER), ROW(target_reason, UINT8_MAX),
    ROW(homing_reason, UINT8_MAX),
};
static const word_column_t rare_columns[] = {RARE_STATE(AS_VALUE_COLUMN, AS_TIMER_COLUMN, SKIP_ROW)};
static const word_column_t entry_columns[] = {
    WORD_COLUMN(named_entry_t, id, UINT64_MAX), WORD_COLUMN(named_entry_t, entry.threat, THREAT_MAX),
    WORD_COLUMN(named_entry_t, entry.stored_credit, UINT64_MAX), WORD_COLUMN(named_entry_t, entry.added, TICK_NEVER),
    WORD_COLUMN(named_entry_t, entry.renewed, TICK_NEVER), WORD_COLUMN(named_entry_t, entry.kept, TICK_NEVER),
};
static const word_column_t marks_columns[] = {
    WORD_COLUMN(marks_t, until[MARK_FIXATE], TICK_NEVER), WORD_COLUMN(marks_t, until[MARK_TAUNT], TICK_NEVER),
    WORD_COLUMN(marks_t, until[MARK_DETAUNT], TICK_NEVER), WORD_COLUMN(marks_t, until[MARK_UNREACHABLE], TICK_NEVER),
    WORD_COLUMN(marks_t, order[MARK_FIXATE], UINT64_MAX), WORD_COLUMN(marks_t, order[MARK_TAUNT], UINT64_MAX),
    WORD_COLUMN(marks_t, until[MARK_NO_PATH], TICK_NEVER),
};
static const word_column_t hater_columns[] = {{0, sizeof(uint64_t), UINT64_MAX, false}};
/* clang-format on */

_Static_assert(LEDGER_FULL + HATES_MAX < LEDGER_MAX, "a full ledger still takes the credit in the threat list");

static const word_table_t head_table = WORD_TABLE(struct image_head, head_columns, 1, 26);
static const word_table_t rare_table = WORD_TABLE(rare_t, rare_columns, 1, 18);
static const word_table_t entry_table = WORD_TABLE(named_entry_t, entry_columns, HATES_MAX, 6);
static const word_table_t marks_table = WORD_TABLE(marks_t, marks_columns, HATES_MAX, 6);
static const word_table_t hater_table = WORD_TABLE(uint64_t, hater_columns, CAPACITY_MAX, 1);

/* Format 1 had the lists up to `cooldowns`, with two columns each. */
#define IS_OF_FORMAT_1(list) (offsetof(rare_t, list) <= offsetof(rare_t, cooldowns))

#define AS_LIST_TABLE(name, item, most, ...)                                                                           \
    static const word_table_t *name##_table(void)                                                                      \
    {                                                                                                                  \
        typedef item##_t item_t;                                                                                       \
        static const word_column_t columns[] = {ITEM_##item(AS_ITEM_COLUMN)};                                          \
        static const word_table_t table = WORD_TABLE(item_t, columns, most, IS_OF_FORMAT_1(name) ? 2 : 1);             \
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

/* Tables that format 1 lacked are written only up to the last that has a row, so adding one changes no other record. */
void record_write(const image_t *image, words_t *words)
{
    struct image_head head = image->head;
    head.flags = head.row.flags;
    head.state = head.row.state;
    head.faction = head.row.faction;
    word_table_write(&head_table, &head, 1, words);
    word_table_write(&rare_table, &image->rare, image->has_rare, words);
    word_table_write(&entry_table, image->hates.at, image->hates.count, words);
    word_table_write(&marks_table, image->marks.at, image->marks.count, words);
    word_table_write(&hater_table, image->haters.at, image->haters.count, words);
    size_t end = 0;
#define WRITE_LIST(name, ...)                                                                                          \
    word_table_write(name##_table(), image->name.at, image->name.count, words);                                        \
    end = image->name.count || IS_OF_FORMAT_1(name) ? words->count : end;
    RARE_STATE(SKIP_ROW, SKIP_ROW, WRITE_LIST)
    words->count = end;
}

#define READ_LIST(reader, table, vec)                                                                                  \
    ((vec)->count = word_table_read_shape(reader, table), VEC_RESERVE(vec, (vec)->count),                              \
     word_table_read_cells(reader, table, (vec)->at, (vec)->count))

static bool fits_settings(const entity_t *row, const settings_t *settings)
{
    if (row->template >= settings->template_count)
        return false;
    return settings->templates[row->template].player == ((row->flags & IS_PLAYER) != 0);
}

static bool names_what_exists(const image_t *image, const settings_t *settings)
{
    entity_t as_it_was = image->head.row;
    for (size_t i = 0; i < image->originals.count; i++) {
        as_it_was.template = (uint16_t)MIN(image->originals.at[i].value, TEMPLATES_MAX);
        if (image->originals.at[i].option == OPTION_TEMPLATE && !fits_settings(&as_it_was, settings))
            return false;
    }
    for (size_t i = 0; i < image->ability_timers.count; i++) {
        if (image->ability_timers.at[i].ability >= settings->ability_count)
            return false;
    }
    return !(as_it_was.flags & IS_CASTING) || (image->has_rare && image->rare.cast_ability < settings->ability_count);
}

static bool has_sorted_ledger(const image_t *image)
{
    for (size_t i = 1; i < image->ledger.count; i++) {
        if (image->ledger.at[i - 1].id >= image->ledger.at[i].id)
            return false;
    }
    return true;
}

static bool could_exist(const image_t *image, const settings_t *settings)
{
    const entity_t *row = &image->head.row;
    bool lists_target = !image->head.target_id;
    for (size_t i = 0; i < image->hates.count; i++)
        lists_target |= image->hates.at[i].id == image->head.target_id;
    return row->id && row->flags & IS_PRESENT && fits_settings(row, settings) && row->max_hp &&
           row->hp <= row->max_hp && has_sorted_ledger(image) && names_what_exists(image, settings) && lists_target &&
           (!image->marks.count || image->marks.count == image->hates.count);
}

bool record_read(const uint64_t *words, size_t count, const settings_t *settings, image_t *image)
{
    word_reader_t reader = {words, count, 0, true};
    if (!word_table_read_shape(&reader, &head_table))
        return false;
    word_table_read_cells(&reader, &head_table, &image->head, 1);
    image->head.row.flags = image->head.flags & ((1U << FLAG_BITS) - 1);
    image->head.row.state = image->head.state & 3U;
    image->head.row.faction = image->head.faction;
    image->has_rare = word_table_read_shape(&reader, &rare_table);
    word_table_read_cells(&reader, &rare_table, &image->rare, image->has_rare);
    READ_LIST(&reader, &entry_table, &image->hates);
    READ_LIST(&reader, &marks_table, &image->marks);
    READ_LIST(&reader, &hater_table, &image->haters);
#define READ_RARE_LIST(name, ...) READ_LIST(&reader, name##_table(), &image->name);
    RARE_STATE(SKIP_ROW, SKIP_ROW, READ_RARE_LIST)
    return reader.sound && !reader.left && could_exist(image, settings);
}
