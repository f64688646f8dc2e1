/* Sight and paths on seeded grids, against a search by brute force that knows only the cells. */
#include "common/base/random.h"
#include "common/ground/cells.h"
#include "common/ground/path.h"
#include "common/ground/sight.h"
#include "common/ground/straight.h"
#include "tests/play/grid.h"
#include "tests/support/unit.h"

enum { SIZE = GRID_SIZE, CELL = GRID_CELL, MAPS = 150, PAIRS = 12 };

/* The map is the grid sheared and moved, which gives it slanting walls and changes no line's clearness. */
typedef struct {
    play_grid_t grid;
    int32_t offset;
    ground_t *ground;
} trial_map_t;

static point_t on_map(const trial_map_t *map, point_t point)
{
    return (point_t){point.x + map->grid.shear * point.y + map->offset, point.y - map->offset, 0};
}

static trial_map_t invent_map(random_t *random, int32_t offset)
{
    trial_map_t map = {.grid.shear = (int32_t)random_below(random, 3), .offset = offset};
    uint32_t barred_percent = 10 + random_below(random, 30);
    uint8_t kinds[SIZE * SIZE];
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        char cell = (i && random_below(random, 100) < barred_percent ? "###~" : "....")[random_below(random, 4)];
        map.grid.rows[i / SIZE][i % SIZE] = cell;
        kinds[i] = cell == '.' ? CELL_FLOOR : cell == '#' ? CELL_WALL : CELL_WATER;
    }
    shapes_t shapes;
    char why[GROUND_WHY_BYTES];
    cells_to_shapes(&(cells_t){SIZE, SIZE, kinds, {0}, CELL}, &shapes);
    for (size_t i = 0; i < shapes.corners.count; i++)
        shapes.corners.at[i] = on_map(&map, shapes.corners.at[i]);
    assert_true(shapes_check(&shapes, why));
    map.ground = ground_build(&shapes, why);
    assert_non_null(map.ground);
    shapes_free(&shapes);
    return map;
}

/* On a floor, and often on an edge or a corner, where searches go wrong; but not where two floors only touch. */
static point_t invent_point(const trial_map_t *map, random_t *random)
{
    for (;;) {
        int column = (int)random_below(random, SIZE);
        int row = (int)random_below(random, SIZE);
        uint32_t grain = random_below(random, 3) ? CELL / 2 : 1;
        point_t point = {column * CELL + (int32_t)(random_below(random, CELL / grain + 1) * grain),
                         row * CELL + (int32_t)(random_below(random, CELL / grain + 1) * grain), 0};
        if (!play_grid_is_barred(&map->grid, column, row, false) && !play_grid_is_pinch(&map->grid, point))
            return point;
    }
}

static void assert_can_be_walked(const ground_t *ground, footing_t from, const path_t *path)
{
    double length = 0;
    for (size_t i = 0; i < path->turns.count; from = path->turns.at[i++]) {
        assert_true(straight_is_clear(ground, from, path->turns.at[i], false));
        length += sqrt((double)distance_squared(from.at, path->turns.at[i].at));
    }
    assert_true(fabs(length - (double)path->length) <= 2);
}

/* Returns how many turns the path has. */
static size_t check_pair(const trial_map_t *map, point_t a, point_t b, path_t *path)
{
    footing_t from = footing_under(map->ground, on_map(map, a));
    footing_t to = footing_under(map->ground, on_map(map, b));
    assert_int_equal(straight_is_clear(map->ground, from, to, false), play_grid_is_clear(&map->grid, a, b, false));
    assert_int_equal(sight_is_clear(map->ground, from.at, to.at, 0), play_grid_is_clear(&map->grid, a, b, true));

    double wanted = play_grid_walk(&map->grid, a, b, INFINITY);
    assert_int_equal(path_find(map->ground, from, to, UINT64_MAX, path), isfinite(wanted) ? PATH_FOUND : PATH_NONE);
    if (!isfinite(wanted))
        return 0;
    assert_true(fabs((double)path->length - wanted) <= 2);
    assert_can_be_walked(map->ground, from, path);
    size_t turns = path->turns.count;
    assert_int_equal(path_find(map->ground, from, to, (uint64_t)wanted + 3, path), PATH_FOUND);
    if (wanted > 2)
        assert_int_equal(path_find(map->ground, from, to, (uint64_t)wanted - 1, path), PATH_TOO_LONG);
    return turns;
}

static void paths_are_shortest_and_lines_exact_anywhere_in_the_world(void **state)
{
    (void)state;
    path_t path = {0};
    size_t winding = 0;
    for (uint64_t seed = 0; seed < MAPS; seed++) {
        random_t random = {seed};
        trial_map_t map = invent_map(&random, seed % 2 ? 900000000 : 0);
        for (int pair = 0; pair < PAIRS; pair++) {
            point_t from = invent_point(&map, &random);
            winding += check_pair(&map, from, invent_point(&map, &random), &path) > 2;
        }
        free(map.ground);
    }
    assert_true(winding > MAPS * PAIRS / 5);
    path_free(&path);
}

static void a_guess_never_changes_a_footing_and_the_nearest_is_on_the_floor(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < MAPS; seed++) {
        random_t random = {seed};
        trial_map_t map = invent_map(&random, 0);
        for (int i = 0; i < 40; i++) {
            point_t point = on_map(&map, (point_t){(int32_t)random_below(&random, 4 * SIZE + 1) * CELL / 4,
                                                   (int32_t)random_below(&random, 4 * SIZE + 1) * CELL / 4, 0});
            footing_t under = footing_under(map.ground, point);
            for (uint32_t guess = 0; guess <= map.ground->polygon_count; guess++)
                assert_int_equal(footing_under_guessing(map.ground, point, guess).polygon, under.polygon);
            footing_t nearest = footing_nearest(map.ground, point, POSITION_MAX, GROUND_NONE);
            assert_int_not_equal(footing_island(map.ground, footing_under(map.ground, nearest.at)), GROUND_NONE);
            assert_int_equal(same_point(nearest.at, point), footing_island(map.ground, under) != GROUND_NONE);
            assert_true(distance_between(nearest.at, point) <=
                        distance_between(on_map(&map, invent_point(&map, &random)), point) + 2);
        }
        free(map.ground);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_shortest_and_lines_exact_anywhere_in_the_world),
        cmocka_unit_test(a_guess_never_changes_a_footing_and_the_nearest_is_on_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
