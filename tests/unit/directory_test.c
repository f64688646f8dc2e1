/* The directory finds every id that it holds, wherever collisions and removals have left it. */
#include "tests/support/unit.h"

#include "common/base/random.h"
#include "coordinator/engine/directory_copy.h"

static uint64_t id_with_home(const directory_t *directory, uint32_t home, random_t *random)
{
    for (;;) {
        uint64_t id = random_next(random);
        if (directory_home(directory, id) == home)
            return id;
    }
}

static void add(const directory_t *directory, uint64_t id, slot_t slot)
{
    directory_entry_t *entry = directory_find(directory, id);
    assert_int_equal(entry->id, 0);
    *entry = (directory_entry_t){id, slot, 0};
}

static void ids_of_the_last_line_spill_over_the_wrap_and_come_back(void **state)
{
    (void)state;
    enum { SIZE = 4 * DIRECTORY_LINE, LAST_LINE = SIZE - DIRECTORY_LINE, IDS = 2 * DIRECTORY_LINE + 2 };
    directory_entry_t entries[SIZE] = {0};
    const directory_t directory = {entries, SIZE};
    random_t random = {1};
    uint64_t ids[IDS];
    for (slot_t i = 0; i < IDS; i++) {
        ids[i] = id_with_home(&directory, LAST_LINE, &random);
        add(&directory, ids[i], i + 1);
    }
    for (slot_t gone = 0; gone < IDS; gone++) {
        for (slot_t i = gone; i < IDS; i++) {
            assert_ptr_equal(directory_find(&directory, ids[i]), &entries[(LAST_LINE + i - gone) % SIZE]);
            assert_int_equal(directory_find(&directory, ids[i])->slot, i + 1);
        }
        directory_remove(&directory, directory_find(&directory, ids[gone]));
        assert_int_equal(directory_find(&directory, ids[gone])->slot, 0);
    }
}

/* Up to the last free entry. Id 0, which stands for nobody, matches every free one. */
static void churn(const directory_t *directory, random_t *random)
{
    enum { IDS_MAX = 64 };
    uint64_t ids[IDS_MAX];
    bool is_in[IDS_MAX] = {0};
    uint32_t count = 0, id_count = MIN(2 * directory->size, IDS_MAX);
    for (uint32_t i = 0; i < id_count; i++)
        ids[i] = i % 2 ? i : random_next(random);
    for (int step = 0; step < 2000; step++) {
        uint32_t chosen = random_below(random, id_count);
        if (is_in[chosen])
            directory_remove(directory, directory_find(directory, ids[chosen]));
        else if (count + 1 < directory->size)
            add(directory, ids[chosen], chosen + 1);
        else
            continue;
        is_in[chosen] = !is_in[chosen];
        count = is_in[chosen] ? count + 1 : count - 1;
        for (uint32_t i = 0; i < id_count; i++)
            assert_int_equal(directory_find(directory, ids[i])->slot, is_in[i] ? i + 1 : 0);
        assert_int_equal(directory_find(directory, 0)->slot, 0);
    }
}

static void a_copy_of_any_size_has_whole_lines_and_loses_no_id(void **state)
{
    (void)state;
    random_t random = {2};
    for (uint32_t size = 1; size <= 40; size++) {
        directory_copy_t smaller;
        directory_copy_open(&smaller, size);
        assert_int_equal(smaller.copy.size % DIRECTORY_LINE, 0);
        assert_in_range(smaller.copy.size, size, size + DIRECTORY_LINE - 1);
        churn(&smaller.copy, &random);
        directory_copy_close(&smaller);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_of_the_last_line_spill_over_the_wrap_and_come_back),
        cmocka_unit_test(a_copy_of_any_size_has_whole_lines_and_loses_no_id),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
