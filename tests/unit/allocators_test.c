/* The sets of free numbers, the pool's allocator and the smaller directory, each against a plain array. */
#include "common/base/random.h"
#include "coordinator/engine/directory_copy.h"
#include "tests/support/unit.h"
#include "zoneworker/state/buddy.h"

static void a_freeset_gives_its_numbers_in_rising_order(void **state)
{
    (void)state;
    static const uint32_t numbers[] = {0, 63, 64, 4095, 4096, 262144, 16777215, 16777216, 40000000};
    freeset_t set = {0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        freeset_add(&set, numbers[i * 4 % COUNT_OF(numbers)]);
    assert_int_equal(freeset_lower_end(&set, 4097, 1), 4096);
    assert_int_equal(freeset_lower_end(&set, 4096, 9), 4095);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (numbers[i] != 4095 && numbers[i] != 4096)
            assert_int_equal(freeset_take_lowest(&set), numbers[i]);
    }
    assert_int_equal(set.count, 0);
    freeset_free(&set);
}

enum { RUNS = 600, ORDERS = 8, LINES = 2 * RUNS << ORDERS };

typedef struct {
    buddy_t buddy;
    struct {
        uint32_t first, order;
        bool is_held;
    } runs[RUNS];
    bool in_use[LINES];
} model_t;

static void hold(model_t *model, size_t run, bool is_held)
{
    uint32_t first = model->runs[run].first;
    uint32_t order = model->runs[run].order;
    assert_int_equal(first % (1U << order), 0);
    assert_in_range(first + (1U << order), 1, LINES);
    for (uint32_t line = first; line < first + (1U << order); line++) {
        assert_true(model->in_use[line] != is_held);
        model->in_use[line] = is_held;
    }
    (is_held ? buddy_claim : buddy_release)(&model->buddy, first, order);
    model->runs[run].is_held = is_held;
    assert_true(!model->buddy.end || model->in_use[model->buddy.end - 1]);
}

static bool lower_all(model_t *model)
{
    bool any_moved = false;
    for (size_t run = 0; run < RUNS; run++) {
        size_t lower = buddy_lowest_fit(&model->buddy, model->runs[run].order);
        if (!model->runs[run].is_held || lower > model->runs[run].first)
            continue;
        hold(model, run, false);
        model->runs[run].first = (uint32_t)lower;
        hold(model, run, true);
        any_moved = true;
    }
    return any_moved;
}

/* As a new worker does. */
static void rebuild(model_t *model)
{
    buddy_t rebuilt = {0};
    for (size_t run = 0; run < RUNS; run++) {
        if (model->runs[run].is_held)
            buddy_claim(&rebuilt, model->runs[run].first, model->runs[run].order);
    }
    assert_int_equal(rebuilt.end, model->buddy.end);
    assert_int_equal(rebuilt.used, model->buddy.used);
    for (unsigned order = 0; order < BUDDY_ORDERS; order++)
        assert_int_equal(rebuilt.free[order].count, model->buddy.free[order].count);
    buddy_free(&model->buddy);
    model->buddy = rebuilt;
}

static void runs_never_overlap_and_lowering_them_fills_half_of_the_pool(void **state)
{
    (void)state;
    static model_t model;
    random_t random = {7};
    for (uint32_t round = 0; round < 60; round++) {
        for (size_t run = 0; run < RUNS; run++) {
            if (model.runs[run].is_held)
                continue;
            model.runs[run].order = random_below(&random, 1 + round % ORDERS);
            model.runs[run].first = (uint32_t)buddy_best_fit(&model.buddy, model.runs[run].order);
            hold(&model, run, true);
        }
        for (size_t run = 1; run < RUNS; run++) {
            if (random_below(&random, 2 + round))
                hold(&model, run, false);
        }
        rebuild(&model);
        for (unsigned passes = 0; round % 2 && lower_all(&model); passes++)
            assert_in_range(passes, 0, ORDERS);
        assert_true(round % 2 == 0 || model.buddy.end < 2 * model.buddy.used);
    }
    buddy_free(&model.buddy);
}

static void a_copy_of_the_directory_keeps_up_with_changes(void **state)
{
    (void)state;
    enum { SLOTS = 20000, IDS = 2 * SLOTS };
    static view_t views[SLOTS];
    static directory_entry_t entries[2 * IDS];
    directory_t original = {entries, COUNT_OF(entries)};
    directory_copy_t smaller = {0};
    random_t random = {3};
    unsigned shares = 0;
    do {
        for (unsigned change = 0; change < (shares ? 500 : SLOTS); change++) {
            slot_t slot = 1 + random_below(&random, SLOTS - 1);
            view_t *view = &views[slot];
            view->flags ^= IS_PRESENT;
            if (view->flags) {
                view->id = slot + SLOTS * random_below(&random, 2);
                *directory_find(&original, view->id) = (directory_entry_t){view->id, slot, 0};
            } else {
                directory_remove(&original, directory_find(&original, view->id));
            }
            directory_copy_update(&smaller, &original, view->id);
        }
        if (!shares++)
            directory_copy_open(&smaller, SLOTS);
    } while (!directory_copy_fill(&smaller, &original, views, SLOTS));
    assert_in_range(shares, 3, 10);
    for (uint64_t id = 1; id < IDS; id++)
        assert_int_equal(directory_find(&smaller.copy, id)->slot, directory_find(&original, id)->slot);
    directory_copy_close(&smaller);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_freeset_gives_its_numbers_in_rising_order),
        cmocka_unit_test(runs_never_overlap_and_lowering_them_fills_half_of_the_pool),
        cmocka_unit_test(a_copy_of_the_directory_keeps_up_with_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
