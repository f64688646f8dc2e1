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
    assert_true(memory_open(&memory) && memory_set_zones(&memory, 1));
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
        block_t doomed[BLOCKS];
        memcpy(doomed, blocks, sizeof doomed);
        arena_begin(&arena);
        churn(&arena, doomed, &random);
        assert_int_not_equal(XXH3_64bits(arena_read(&arena, REGION_POOL, 0), bytes), committed);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_worker_undoes_only_what_was_not_committed),
        cmocka_unit_test(vector_search_agrees_with_the_portable_one),
        cmocka_unit_test(messages_sort_by_cause_then_sender_then_as_sent),
        cmocka_unit_test(a_far_timer_is_never_skipped),
        cmocka_unit_test(threat_rounds_down_once_and_saturates),
        cmocka_unit_test(distances_are_exact_across_the_whole_map),
        cmocka_unit_test(a_record_with_fewer_columns_still_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
