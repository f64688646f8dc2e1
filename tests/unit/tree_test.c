/* The tree of points, against a plain list. */
#include "tests/support/unit.h"
#include "zoneworker/index/tree.h"
#include "zoneworker/index/tree_search.h"

enum { ROWS = 6000, LAYERS = 3 };

typedef struct {
    tables_t tables;
    tree_t tree;
    random_t random;
    int32_t spread;
    member_t members[ROWS]; /* by row; those with slot 0 are not in the tree */
} model_t;

static model_t *model_open(int32_t spread)
{
    static zone_control_t own;
    model_t *model = must_calloc(1, sizeof *model);
    model->spread = spread;
    model->tables.arena.shm.own = &own;
    model->tables.row_room = ROWS;
    *VEC_ADD(&model->tables.row_of) = 0;
    for (row_t row = 0; row < ROWS; row++)
        *VEC_ADD(&model->tables.row_of) = row;
    tree_open(&model->tree, &model->tables, NULL);
    return model;
}

static void model_close(model_t *model)
{
    VEC_FREE(&model->tables.row_of);
    VEC_FREE(&model->tree.places);
    VEC_FREE(&model->tree.memory);
    free(model);
}

static int32_t any_coordinate(model_t *model)
{
    return (int32_t)((int64_t)random_below(&model->random, 2 * (uint32_t)model->spread + 1) - model->spread);
}

static point_t any_point(model_t *model)
{
    point_t point = {0};
    point.x = any_coordinate(model);
    point.y = any_coordinate(model);
    point.z = random_below(&model->random, 2) ? 0 : any_coordinate(model);
    return point;
}

static uint32_t any_length(model_t *model)
{
    uint32_t length = random_below(&model->random, 2 * (uint32_t)model->spread + 1);
    return length >> random_below(&model->random, 5);
}

/* Half of the changes to a member are a short step. */
static void put(model_t *model, row_t row)
{
    member_t *member = &model->members[row];
    if (member->slot && random_below(&model->random, 2)) {
        member->position.x += (member->position.x > 0 ? -1 : 1) * (model->spread / 64 + 1);
    } else {
        *member = (member_t){.id = random_mix(row) >> row % 40, .position = any_point(model), .slot = row + 1};
        member->layer = tree_layer(0, random_below(&model->random, LAYERS));
        member->weight = (int32_t)any_length(model);
    }
    tree_put(&model->tree, row, member);
}

static void take(model_t *model, row_t row)
{
    model->members[row].slot = 0;
    tree_remove(&model->tree, row);
}

/* Returns how many it has found. */
static size_t check_a_search(model_t *model)
{
    area_t area = {tree_layer(0, random_below(&model->random, LAYERS)), RADIUS_ANY, {0}};
    area.centre = any_point(model);
    if (random_below(&model->random, 2))
        area.radius = any_length(model);
    point_t goal = any_point(model);
    slots_t found = {0};
    uint8_t times[ROWS] = {0};
    tree_reaching(model->tree.table, area, goal, &found);
    for (size_t i = 0; i < found.count; i++)
        times[found.at[i] - 1]++;
    for (row_t row = 0; row < ROWS; row++) {
        const member_t *member = &model->members[row];
        assert_int_equal(times[row], member->slot && member->layer == area.layer && member->weight >= 0 &&
                                         within(member->position, area.centre, area.radius) &&
                                         within(member->position, goal, (uint32_t)member->weight));
    }
    size_t count = found.count;
    VEC_FREE(&found);
    return count;
}

static void searches_find_exactly_those_who_qualify(void **state)
{
    (void)state;
    static const int32_t spreads[] = {0, 2, 5000, POSITION_MAX};
    for (size_t i = 0; i < COUNT_OF(spreads); i++) {
        model_t *model = model_open(spreads[i]);
        size_t found = 0;
        for (unsigned change = 0; change < 20 * ROWS; change++) {
            row_t row = random_below(&model->random, ROWS);
            bool is_filling = change / (5 * ROWS) % 2 == 0;
            if (random_below(&model->random, 100) < (is_filling ? 10U : 98U))
                take(model, row);
            else if (model->members[row].slot && change % 8 == 0)
                tree_set_weight(&model->tree, row, model->members[row].weight = -1);
            else
                put(model, row);
            found += change % 500 ? 0 : check_a_search(model);
        }
        assert_true(found > 100);
        model_close(model);
    }
}

static void memory_comes_back_and_the_rest_are_still_found(void **state)
{
    (void)state;
    model_t *model = model_open(5000);
    for (row_t row = 0; row < ROWS; row++)
        put(model, row);
    size_t full_bytes = model->tree.memory.room;
    for (row_t row = ROWS / 100; row < ROWS; row++)
        take(model, row);
    tree_fit(&model->tree, ROWS / 100);
    assert_int_equal(model->tree.table->members, ROWS / 100);
    assert_true(model->tree.memory.room < full_bytes / 4);
    for (unsigned i = 0; i < 100; i++)
        check_a_search(model);
    model_close(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_find_exactly_those_who_qualify),
        cmocka_unit_test(memory_comes_back_and_the_rest_are_still_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
