#include "common/shm/instance_table.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum { INSTANCES = 700, ROUNDS = 6, CHANGES = 5000 };

/* Rounds that mostly add alternate with those that mostly remove. */
static void it_agrees_with_an_array_as_it_grows_and_shrinks(void **state)
{
    (void)state;
    uint64_t expected[INSTANCES] = {0};
    instance_table_t *table = NULL;
    random_t random = {1};
    for (unsigned round = 0; round < ROUNDS; round++) {
        for (unsigned i = 0; i < CHANGES; i++) {
            uint32_t instance = random_below(&random, INSTANCES);
            expected[instance] = random_below(&random, 100) < (round % 2 ? 2 : 80) ? i + 1 : 0;
            instance_table_set(&table, instance, expected[instance]);
        }
        uint64_t count = 0;
        for (uint32_t instance = 0; instance < INSTANCES; instance++) {
            assert_int_equal(instance_table_get(table, instance), expected[instance]);
            count += expected[instance] != 0;
        }
        assert_int_equal(table->count, count);
        assert_in_range(table->size, 2 * count, 16 * (count + 1));
    }
    free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_agrees_with_an_array_as_it_grows_and_shrinks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
