/* The index of watched areas, against a look at each. */
#include "common/base/random.h"
#include "tests/support/unit.h"
#include "zoneworker/index/area_index.h"

enum { AREAS = 200, INSTANCES = 4, SIDE = 12 };

static int32_t any_coordinate(random_t *random)
{
    return (int32_t)random_below(random, SIDE) - SIDE / 2;
}

static area_list_t *invent_areas(random_t *random)
{
    area_list_t *list = must_calloc(1, sizeof *list + AREAS * (sizeof(area_spec_t) + INSTANCES * sizeof(uint64_t)));
    *list = (area_list_t){.version = 1, .count = AREAS};
    uint64_t *instances = (uint64_t *)area_list_instances(list);
    for (area_spec_t *area = list->at; area < list->at + AREAS; area++) {
        area->has_rectangle = random_below(random, 4) > 0;
        area->min_x = random_below(random, 8) ? any_coordinate(random) : INT32_MIN;
        area->min_y = any_coordinate(random);
        area->max_x = random_below(random, 8) ? area->min_x + (int32_t)random_below(random, SIDE) : INT32_MAX;
        area->max_y = area->min_y + (int32_t)random_below(random, SIDE);
        area->instance_count = random_below(random, INSTANCES);
        for (uint32_t i = 0; i < area->instance_count; i++)
            *instances++ = (uint64_t)random_below(random, INSTANCES) - 1;
    }
    return list;
}

static void it_finds_just_the_areas_that_hold_a_place(void **state)
{
    (void)state;
    random_t random = {14};
    area_list_t *list = invent_areas(&random);
    area_index_t index = {0};
    area_index_build(&index, list);
    for (int trial = 0; trial < 2000; trial++) {
        uint64_t instance = (uint64_t)random_below(&random, INSTANCES + 1) - 1;
        point_t at = {any_coordinate(&random), any_coordinate(&random), 0};
        uint64_t set[AREA_WORDS_MAX] = {0};
        area_index_find(&index, instance, at, set);
        const uint64_t *instances = area_list_instances(list);
        for (size_t i = 0; i < AREAS; i++) {
            const area_spec_t *area = &list->at[i];
            bool holds = !area->instance_count;
            for (uint32_t k = 0; k < area->instance_count; k++)
                holds |= *instances++ == instance;
            holds &= !area->has_rectangle ||
                     (at.x >= area->min_x && at.x <= area->max_x && at.y >= area->min_y && at.y <= area->max_y);
            assert_int_equal(set[i / 64] >> i % 64 & 1, holds);
        }
    }
    area_index_free(&index);
    free(list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_finds_just_the_areas_that_hold_a_place)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
