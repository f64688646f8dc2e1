#include "coordinator/spawn_match.h"
#include "tests/support/unit.h"

#include "common/base/geometry.h"
#include "common/base/random.h"

static void add(spawn_rows_t *rows, uint32_t template, int32_t x, int32_t level)
{
    uint64_t id = rows->count + 1;
    *VEC_ADD(rows) = (spawn_row_t){.spawn = {.id = id, .template = template, .position.x = x, .level = level}};
}

static void assert_partners(spawn_rows_t *old, spawn_rows_t *new, const uint32_t *expected)
{
    uint32_t *partners = spawn_match(old, new);
    assert_memory_equal(partners, expected, new->count * sizeof *partners);
    free(partners);
    VEC_FREE(old);
    VEC_FREE(new);
}

static void a_closer_likeness_wins_whatever_the_order(void **state)
{
    (void)state;
    spawn_rows_t old = {0}, new = {0};
    add(&old, 0, 0, 1);
    add(&old, 0, 0, 2);
    add(&old, 1, 0, 1);
    add(&old, 2, 0, 1);
    add(&new, 3, 0, 1);
    add(&new, 1, 0, 9);
    add(&new, 0, 0, 9);
    add(&new, 0, 0, 1);
    add(&new, 2, 50, 1);
    assert_partners(&old, &new, (uint32_t[]){3, 2, 1, 0, NO_PARTNER});
}

static void a_move_goes_to_the_nearest_row_that_differs_in_nothing_else(void **state)
{
    (void)state;
    spawn_rows_t old = {0}, new = {0};
    add(&old, 0, -900, 1);
    add(&old, 0, 100, 1);
    add(&old, 0, 900, 1);
    add(&old, 1, 0, 1);
    add(&new, 0, 90, 1);
    add(&new, 1, -500, 1);
    add(&new, 1, 20, 1);
    add(&new, 1, 0, 1);
    new.at[3].spawn.instance = 7;
    add(&new, 0, 901, 2);
    assert_partners(&old, &new, (uint32_t[]){1, NO_PARTNER, 3, NO_PARTNER, NO_PARTNER});
}

static void a_row_that_goes_far_takes_no_nudged_row_s_partner(void **state)
{
    (void)state;
    spawn_rows_t old = {0}, new = {0};
    for (int32_t x = 100; x <= 400; x += 100) {
        add(&old, 0, x, 1);
        add(&new, 0, x < 400 ? x + 101 : 900, 1);
    }
    assert_partners(&old, &new, (uint32_t[]){1, 2, 3, 0});
}

/* No two rows are nearer to each other than both are to their partners. The grid is small, so there are many ties. */
static void the_shortest_moves_are_taken_first(void **state)
{
    (void)state;
    enum { ROWS_MAX = 40 };
    random_t random = {1};
    for (unsigned trial = 0; trial < 300; trial++) {
        spawn_rows_t sides[2] = {0};
        uint64_t moves[2][ROWS_MAX];
        for (int32_t side = 0; side < 2; side++) {
            for (uint32_t count = 1 + random_below(&random, ROWS_MAX), i = 0; i < count; i++) {
                add(&sides[side], 0, (int32_t)random_below(&random, 12), 1);
                sides[side].at[i].spawn.position.y = 2 * (int32_t)random_below(&random, 6) + side;
                moves[side][i] = UINT64_MAX;
            }
        }
        const spawn_row_t *old = sides[0].at, *new = sides[1].at;
        uint32_t *partners = spawn_match(&sides[0], &sides[1]);
        for (size_t i = 0; i < sides[1].count; i++) {
            if (partners[i] == NO_PARTNER)
                continue;
            assert_int_equal(moves[0][partners[i]], UINT64_MAX);
            moves[0][partners[i]] = distance_squared(old[partners[i]].spawn.position, new[i].spawn.position);
            moves[1][i] = moves[0][partners[i]];
        }
        for (size_t i = 0; i < sides[0].count; i++) {
            for (size_t j = 0; j < sides[1].count; j++)
                assert_true(distance_squared(old[i].spawn.position, new[j].spawn.position) >=
                            MIN(moves[0][i], moves[1][j]));
        }
        free(partners);
        VEC_FREE(&sides[0]);
        VEC_FREE(&sides[1]);
    }
}

static void a_row_that_is_on_its_way_out_is_chosen_last_and_never_moved(void **state)
{
    (void)state;
    spawn_rows_t old = {0}, new = {0};
    add(&old, 0, 0, 1);
    add(&old, 0, 0, 1);
    old.at[0].owes = OWES_RETIRE;
    add(&new, 0, 0, 1);
    add(&new, 0, 5, 1);
    assert_partners(&old, &new, (uint32_t[]){1, NO_PARTNER});
}

static void a_whole_camp_that_is_shifted_keeps_its_order(void **state)
{
    (void)state;
    spawn_rows_t old = {0}, new = {0};
    uint32_t expected[1000];
    for (int32_t i = 0; i < 1000; i++) {
        add(&old, 0, i * 10, 1);
        add(&new, 0, (999 - i) * 10 + 73, 1);
        expected[i] = (uint32_t)(999 - i);
    }
    assert_partners(&old, &new, expected);
}

static spawn_row_t random_row(random_t *random)
{
    spawn_row_t row = {.born = (tick_t)random_next(random), .owes = (uint8_t)random_below(random, OWES_ANY + 1)};
    row.spawn = (spawn_t){.id = random_next(random),
                          .pack = random_next(random),
                          .instance = random_next(random),
                          .max_hp = (int64_t)(random_next(random) >> 11),
                          .level = (int32_t)random_below(random, 3) - 1,
                          .template = random_below(random, 2),
                          .position = {(int32_t)random_next(random), (int32_t)random_next(random), -5},
                          .wander_radius = -1,
                          .route = (int32_t)random_below(random, 3) - 1};
    return row;
}

static void a_record_unpacks_to_its_rows_and_what_became_of_its_changes(void **state)
{
    (void)state;
    random_t random = {1};
    spawn_sheet_t sheet = {.last_id = UINT64_MAX}, found;
    name_index_add(&sheet.names, "wolf");
    name_index_add(&sheet.names, "round");
    for (size_t i = 0; i < 70000; i++)
        *VEC_ADD(&sheet.rows) = random_row(&random);
    const uint8_t owed[] = {OWES_SPAWN, OWES_SPAWN, OWES_RETIRE, OWES_REASSIGN, OWES_RETIRE};
    for (size_t i = 0; i < COUNT_OF(owed); i++) {
        *VEC_ADD(&sheet.changes) = random_row(&random);
        sheet.changes.at[i].owes = owed[i];
    }
    packed_spawns_t packed = {0};
    spawn_rows_pack(&packed, sheet.rows.at, sheet.rows.count);
    assert_false(spawn_sheet_unpack((frame_t){packed.at, packed.count}, true, &found));
    spawn_sheet_free(&found);
    spawn_rows_pack_changes(&packed, sheet.changes.at, sheet.changes.count);
    spawn_rows_pack_names(&packed, &sheet);
    spawn_rows_pack_endings(&packed, (spawn_ending_t[]){{0, false}, {1, true}}, 2, 40);
    spawn_rows_pack_endings(&packed, (spawn_ending_t[]){{2, false}, {3, true}}, 2, 41);

    assert_true(spawn_sheet_unpack((frame_t){packed.at, packed.count}, true, &found));
    assert_int_equal(found.last_id, UINT64_MAX);
    assert_int_equal(found.rows.count, sheet.rows.count);
    for (size_t i = 0; i < sheet.rows.count; i++) {
        const spawn_row_t *is = &found.rows.at[i], *was = &sheet.rows.at[i];
        assert_true(spawn_is_same(&is->spawn, &was->spawn) && is->spawn.id == was->spawn.id && is->born == was->born);
    }
    const spawn_row_t *changes = found.changes.at;
    assert_true(changes[0].born == 40 && !changes[0].owes && !changes[1].spawn.id && !changes[2].spawn.id);
    assert_true(changes[3].has_ended && changes[3].owes == OWES_REASSIGN && !changes[4].has_ended);
    spawn_sheet_free(&found);

    spawn_rows_pack_endings(&packed, &(spawn_ending_t){5, false}, 1, 42);
    assert_false(spawn_sheet_unpack((frame_t){packed.at, packed.count}, false, &found));
    spawn_sheet_free(&found);
    spawn_sheet_free(&sheet);
    VEC_FREE(&packed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_closer_likeness_wins_whatever_the_order),
        cmocka_unit_test(a_move_goes_to_the_nearest_row_that_differs_in_nothing_else),
        cmocka_unit_test(a_row_that_goes_far_takes_no_nudged_row_s_partner),
        cmocka_unit_test(the_shortest_moves_are_taken_first),
        cmocka_unit_test(a_row_that_is_on_its_way_out_is_chosen_last_and_never_moved),
        cmocka_unit_test(a_whole_camp_that_is_shifted_keeps_its_order),
        cmocka_unit_test(a_record_unpacks_to_its_rows_and_what_became_of_its_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
