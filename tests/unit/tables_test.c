/* A worker's tables and arithmetic, without a cluster. */
#include "common/base/geometry.h"
#include "common/base/random.h"
#include "coordinator/engine/memory.h"
#include "tests/support/unit.h"
#include "zoneworker/index/wheel.h"
#include "zoneworker/mail/sort.h"
#include "zoneworker/rules/threat.h"
#include "zoneworker/state/pool.h"
#include "zoneworker/state/record.h"
#include "zoneworker/state/slot_search.h"

#include <string.h>
#include <xxhash.h>

enum { BLOCKS = 50 };

static void churn(arena_t *arena, block_t blocks[BLOCKS], random_t *random)
{
    for (int step = 0; step < 500; step++) {
        block_t *block = &blocks[random_below(random, BLOCKS)];
        size_t bytes = 1 + random_below(random, 3000);
        pool_give(arena, *block);
        *block = pool_take(arena, bytes);
        memset(pool_write(arena, *block, 0, bytes), step, bytes);
    }
}

static void a_new_worker_undoes_only_what_was_not_committed(void **state)
{
    (void)state;
    memory_t memory;
    assert_true(memory_open(&memory, NULL, NULL) && memory_set_zones(&memory, 1));
    zone_shm_t shm = {memory.control, &memory.control->zones[0], abort};
    block_t blocks[BLOCKS] = {0};
    random_t random = {3};
    arena_t arena;
    arena_open(&arena, shm);
    pool_open(&arena);
    arena_begin(&arena);
    churn(&arena, blocks, &random);
    memory.control->committed++;
    size_t bytes = arena.regions[REGION_POOL].bytes;
    uint64_t committed = XXH3_64bits(arena_read(&arena, REGION_POOL, 0), bytes);

    for (int attempt = 0; attempt < 3; attempt++) {
        arena_close(&arena);
        arena_open(&arena, shm);
        assert_int_equal(XXH3_64bits(arena_read(&arena, REGION_POOL, 0), bytes), committed);
        pool_open(&arena);
        for (size_t i = 0; i < BLOCKS; i++)
            if (blocks[i])
                pool_claim(&arena, blocks[i]);
        block_t doomed[BLOCKS];
        memcpy(doomed, blocks, sizeof doomed);
        arena_begin(&arena);
        churn(&arena, doomed, &random);
        assert_int_not_equal(XXH3_64bits(arena_read(&arena, REGION_POOL, 0), bytes), committed);
    }
    arena_close(&arena);
    memory_close(&memory);
}

enum { SCRIBBLED_BYTES = 64 * LINE_BYTES };

/* Pieces overlap each other, straddle lines, and come both before and after their lines are saved. */
static void scribble(arena_t *arena, uint32_t writes, random_t *random)
{
    for (uint32_t i = 0; i < writes; i++) {
        region_t region = random_below(random, 2) ? REGION_ROWS : REGION_POOL;
        bool is_piece = random_below(random, 4) > 0;
        size_t bytes = is_piece ? PIECE_BYTES : 1 + random_below(random, 2 * LINE_BYTES);
        size_t offset = random_below(random, (uint32_t)(SCRIBBLED_BYTES - bytes + 1));
        uint8_t *at = is_piece ? arena_write_piece(arena, region, offset) : arena_write(arena, region, offset, bytes);
        for (size_t k = 0; k < bytes; k++)
            at[k] = (uint8_t)random_next(random);
    }
}

static void pieces_mixed_with_whole_lines_roll_back_exactly(void **state)
{
    (void)state;
    static const uint32_t writes[] = {1, 2, 30, 300, 5000 /* for which the log must grow */};
    static uint8_t rows[SCRIBBLED_BYTES], pool[SCRIBBLED_BYTES];
    memory_t memory;
    assert_true(memory_open(&memory, NULL, NULL) && memory_set_zones(&memory, 1));
    zone_shm_t shm = {memory.control, &memory.control->zones[0], abort};
    random_t random = {6};
    arena_t arena;
    arena_open(&arena, shm);
    /* So large that the marks of a short log's lines are cleared one by one. */
    arena_grow(&arena, REGION_ROWS, 1 << 20);
    arena_grow(&arena, REGION_POOL, SCRIBBLED_BYTES);
    for (size_t trial = 0; trial < COUNT_OF(writes) * COUNT_OF(writes); trial++) {
        arena_begin(&arena);
        scribble(&arena, writes[trial % COUNT_OF(writes)], &random);
        memory.control->committed++;
        memcpy(rows, arena_read(&arena, REGION_ROWS, 0), sizeof rows);
        memcpy(pool, arena_read(&arena, REGION_POOL, 0), sizeof pool);

        arena_begin(&arena);
        scribble(&arena, writes[trial / COUNT_OF(writes)], &random);
        arena_close(&arena);
        arena_open(&arena, shm);
        assert_memory_equal(arena_read(&arena, REGION_ROWS, 0), rows, sizeof rows);
        assert_memory_equal(arena_read(&arena, REGION_POOL, 0), pool, sizeof pool);
    }
    arena_close(&arena);
    memory_close(&memory);
}

static void vector_search_agrees_with_the_portable_one(void **state)
{
    (void)state;
    slot_t slots[64];
    random_t random = {4};
    for (int trial = 0; trial < 20000; trial++) {
        for (size_t i = 0; i < COUNT_OF(slots); i++)
            slots[i] = random_below(&random, 40) * 0x04000001U;
        uint32_t count = random_below(&random, COUNT_OF(slots) + 1);
        slot_t wanted = random_below(&random, 40) * 0x04000001U;
        assert_int_equal(search_slots(slots, count, wanted), search_portable(slots, count, wanted));
        assert_int_equal(search_long(slots, count, wanted), search_portable(slots, count, wanted));
    }
}

static void messages_sort_by_cause_then_sender_then_as_sent(void **state)
{
    (void)state;
    sorter_t sorter = {0};
    messages_t messages = {0};
    random_t random = {5};
    for (size_t count = 0; count < 300; count++) {
        messages.count = 0;
        for (size_t i = 0; i < count; i++)
            *VEC_ADD(&messages) = (message_t){.cause = random_below(&random, 5),
                                              .from_id = (uint64_t)random_below(&random, 4) << 62,
                                              .amount = (int64_t)i};
        sort_messages(&sorter, &messages);
        assert_int_equal(messages.count, count);
        for (size_t i = 1; i < count; i++) {
            const message_t *a = &messages.at[i - 1];
            const message_t *b = &messages.at[i];
            assert_true(a->cause != b->cause       ? a->cause < b->cause
                        : a->from_id != b->from_id ? a->from_id < b->from_id
                                                   : a->amount < b->amount);
        }
    }
    sorter_free(&sorter);
    VEC_FREE(&messages);
}

static void a_far_timer_is_never_skipped(void **state)
{
    (void)state;
    static wheel_t wheel;
    rowset_t woken = {0};
    const tick_t due = 5000;
    wheel_fit(&wheel, 10);
    rowset_fit(&woken, 10);
    tick_t now = 0;
    int wakes = 0;
    for (; now < due; wakes++) {
        wheel_set(&wheel, 7, now, due);
        now = wheel_next(&wheel, now);
        wheel_turn(&wheel, now, &woken);
        assert_true(rowset_has(&woken, 7));
        rowset_clear(&woken);
    }
    assert_int_equal(now, due);
    assert_int_equal(wakes, 5);
    assert_int_equal(wheel_next(&wheel, now), TICK_NEVER);
    wheel_free(&wheel);
    rowset_free(&woken);
}

/* Half of the turns skip to the next bucket in use, as an idle world's do. */
static void the_earliest_timer_fires_on_its_tick_across_the_wrap(void **state)
{
    (void)state;
    enum { ROWS = 8 };
    static const uint32_t spans[] = {3, 100, WHEEL_TICKS, 3 * WHEEL_TICKS};
    static wheel_t wheel;
    rowset_t woken = {0};
    random_t random = {7};
    tick_t earliest[ROWS] = {0}; /* 0 for none */
    wheel_fit(&wheel, ROWS);
    rowset_fit(&woken, ROWS);
    for (tick_t now = 0; now < 200 * WHEEL_TICKS;) {
        row_t chosen = random_below(&random, ROWS);
        tick_t due = now + 1 + random_below(&random, spans[random_below(&random, COUNT_OF(spans))]);
        tick_t within_a_turn = MIN(due, now + WHEEL_TICKS - 1);
        if (random_below(&random, 8) == 0) {
            wheel_cancel(&wheel, chosen);
            earliest[chosen] = 0;
        }
        bool is_earlier = !earliest[chosen] || within_a_turn < earliest[chosen];
        assert_false(wheel_would_set(&wheel, chosen, now, TICK_NEVER));
        assert_int_equal(wheel_would_set(&wheel, chosen, now, due), is_earlier);
        wheel_set(&wheel, chosen, now, due);
        earliest[chosen] = is_earlier ? within_a_turn : earliest[chosen];

        now = random_below(&random, 2) ? now + 1 : wheel_next(&wheel, now);
        wheel_turn(&wheel, now, &woken);
        for (row_t row = 0; row < ROWS; row++) {
            assert_true(!earliest[row] || earliest[row] >= now);
            assert_int_equal(rowset_has(&woken, row), earliest[row] == now);
            earliest[row] = earliest[row] == now ? 0 : earliest[row];
        }
        rowset_clear(&woken);
    }
    wheel_free(&wheel);
    rowset_free(&woken);
}

static void threat_rounds_down_once_and_saturates(void **state)
{
    (void)state;
    assert_int_equal(threat_earned(1, 333, 3000, MULT_ONE, 1), 99);
    assert_int_equal(threat_earned(100, 500, MULT_ONE, MULT_ONE, 3), 1666);
    assert_int_equal(threat_earned(AMOUNT_MAX, MULT_ONE, MULT_ONE, MULT_ONE, 1), AMOUNT_MAX * 100);
    assert_int_equal(threat_earned(AMOUNT_MAX, MULT_MAX, MULT_MAX, MULT_MAX, 1), THREAT_MAX);
    assert_int_equal(threat_scaled(THREAT_MAX, MULT_MAX, MULT_ONE), THREAT_MAX);
}

static void distances_are_exact_across_the_whole_map(void **state)
{
    (void)state;
    point_t low = {-POSITION_MAX, -POSITION_MAX, -POSITION_MAX};
    point_t high = {POSITION_MAX, POSITION_MAX, POSITION_MAX};
    assert_int_equal(root_of(distance_squared(low, high)), 3464101616);
    for (int64_t root = 2; root < 3464101616; root += root / 7 + 1) {
        assert_int_equal(root_of(squared(root) - 1), root);
        assert_int_equal(root_of(squared(root)), root);
        assert_int_equal(root_of(squared(root) + 1), root + 1);
    }
}

static void half_a_hundredth_goes_away_from_the_start(void **state)
{
    (void)state;
    point_t start = {10, 10, 10};
    assert_true(same_point(point_along(start, (point_t){13, 6, 10}, 2, 5), (point_t){11, 8, 10}));
    assert_true(same_point(point_along(start, (point_t){15, 5, 17}, 1, 10), (point_t){11, 9, 11}));
    assert_true(same_point(point_along(start, (point_t){5, 15, 3}, 3, 10), (point_t){8, 12, 8}));
}

static int32_t random_coordinate(random_t *random, uint32_t most)
{
    return (int32_t)random_below(random, 2 * most + 1) - (int32_t)most;
}

static point_t random_point(random_t *random, uint32_t most)
{
    int32_t x = random_coordinate(random, most);
    int32_t y = random_coordinate(random, most);
    return (point_t){x, y, random_below(random, 2) ? random_coordinate(random, most) : 0};
}

/* A pursuit takes its step by the first, and a thought by the second. */
static void offset_left_agrees_with_point_along(void **state)
{
    (void)state;
    static const uint32_t sizes[] = {1, 5, 300, 100000, POSITION_MAX};
    random_t random = {8};
    for (int trial = 0; trial < 200000; trial++) {
        uint32_t size = sizes[random_below(&random, COUNT_OF(sizes))];
        point_t from = random_point(&random, size);
        point_t to = random_point(&random, size);
        uint32_t short_by = random_below(&random, size + 1);
        int64_t travel = random_below(&random, 4 * sizes[random_below(&random, COUNT_OF(sizes))]);
        int64_t distance = distance_between(from, to);
        int64_t walked = MIN(travel, distance - short_by);
        point_t end = walked > 0 ? point_along(from, to, walked, distance) : from;
        assert_true(same_point(point_before(to, offset_left(offset_between(from, to), travel, short_by)), end));
    }
}

static void a_record_with_fewer_columns_still_reads(void **state)
{
    (void)state;
    settings_t *settings = settings_default();
    image_t image = {0};
    uint64_t words[] = {1, 7, 42, TEMPLATE_NPC, 0, IS_PRESENT, STATE_IDLE, 60, 100};
    assert_true(record_read(words, COUNT_OF(words), settings, &image));
    assert_int_equal(image.head.row.id, 42);
    assert_int_equal(image.head.row.hp, 60);
    assert_int_equal(image.hates.count, 0);

    for (size_t count = 0; count < COUNT_OF(words); count++)
        assert_false(record_read(words, count, settings, &image));
    words[3] = settings->template_count;
    assert_false(record_read(words, COUNT_OF(words), settings, &image));
    image_free(&image);
    free(settings);
}

typedef struct {
    uint64_t id;
    uint32_t added, added_later;
} grown_t;

static void an_added_column_is_written_only_when_some_row_uses_it(void **state)
{
    (void)state;
    static const word_column_t columns[] = {WORD_COLUMN(grown_t, id, UINT64_MAX), WORD_COLUMN(grown_t, added, 9),
                                            WORD_COLUMN(grown_t, added_later, 9)};
    static const word_table_t table = WORD_TABLE(grown_t, columns, 2, 1);
    static const struct {
        grown_t rows[2];
        size_t count;
        uint64_t words[8];
    } cases[] = {
        {{{0, 0, 0}, {0, 0, 0}}, 4, {2, 1, 0, 0}},
        {{{7, 0, 0}, {8, 5, 0}}, 6, {2, 2, 7, 0, 8, 5}},
        {{{7, 0, 6}, {8, 0, 0}}, 8, {2, 3, 7, 0, 6, 8, 0, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        words_t words = {0};
        word_table_write(&table, cases[i].rows, 2, &words);
        assert_int_equal(words.count, cases[i].count);
        assert_memory_equal(words.at, cases[i].words, words.count * sizeof *words.at);

        grown_t read[2] = {{1, 1, 1}, {1, 1, 1}};
        word_reader_t reader = {words.at, words.count, 0, true};
        word_table_read_cells(&reader, &table, read, word_table_read_shape(&reader, &table));
        assert_true(reader.sound);
        assert_memory_equal(read, cases[i].rows, sizeof read);
        VEC_FREE(&words);
    }
}

/* The words are those that release 1.0.0 hashes for a full-health NPC 42 in pack 7, and so must never change. */
static void a_record_with_nothing_new_is_that_of_format_1(void **state)
{
    (void)state;
    const uint64_t format_1[28 + 20 + 5] = {1, 26, 42, [5] = IS_PRESENT, [7] = 100, 100, [28] = 1, 18, 7};
    image_t image = {
        .head.row = {.id = 42, .flags = IS_PRESENT, .hp = 100, .max_hp = 100}, .has_rare = true, .rare.pack = 7};
    words_t words = {0};
    record_write(&image, &words);
    assert_int_equal(words.count, COUNT_OF(format_1));
    assert_memory_equal(words.at, format_1, sizeof format_1);
    VEC_FREE(&words);
}

static void assert_names_are_fields(const char *const *names, size_t count, const ProtobufCMessageDescriptor *message)
{
    for (unsigned i = 0; i < message->n_fields; i++) {
        size_t found = 0;
        for (size_t k = 0; k < count; k++)
            found += strcmp(names[k], message->fields[i].name) == 0;
        if (found != 1)
            fail_msg("%s.%s needs one row in common/model/entity_fields.h", message->short_name,
                     message->fields[i].name);
    }
    assert_int_equal(count, message->n_fields);
}

static void every_field_of_a_dump_has_its_row(void **state)
{
    (void)state;
#define AS_FIELD_NAME(name, ...) #name,
#define AS_LIST_NAME(name) #name,
    static const char *const entity[] = {DUMPED_ENTITY(AS_FIELD_NAME, AS_LIST_NAME)};
    static const char *const entry[] = {DUMPED_ENTRY(AS_FIELD_NAME)};
    assert_names_are_fields(entity, COUNT_OF(entity), &agro__entity__descriptor);
    assert_names_are_fields(entry, COUNT_OF(entry), &agro__entry__descriptor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_worker_undoes_only_what_was_not_committed),
        cmocka_unit_test(pieces_mixed_with_whole_lines_roll_back_exactly),
        cmocka_unit_test(vector_search_agrees_with_the_portable_one),
        cmocka_unit_test(messages_sort_by_cause_then_sender_then_as_sent),
        cmocka_unit_test(a_far_timer_is_never_skipped),
        cmocka_unit_test(the_earliest_timer_fires_on_its_tick_across_the_wrap),
        cmocka_unit_test(threat_rounds_down_once_and_saturates),
        cmocka_unit_test(distances_are_exact_across_the_whole_map),
        cmocka_unit_test(half_a_hundredth_goes_away_from_the_start),
        cmocka_unit_test(offset_left_agrees_with_point_along),
        cmocka_unit_test(a_record_with_fewer_columns_still_reads),
        cmocka_unit_test(an_added_column_is_written_only_when_some_row_uses_it),
        cmocka_unit_test(a_record_with_nothing_new_is_that_of_format_1),
        cmocka_unit_test(every_field_of_a_dump_has_its_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
