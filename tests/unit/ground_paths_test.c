/* Sight and paths on seeded grids, against a search by brute force that knows only the cells. */
#include "common/base/random.h"
#include "common/ground/cells.h"
#include "common/ground/path.h"
#include "common/ground/sight.h"
#include "common/ground/straight.h"
#include "tests/support/unit.h"

enum { SIZE = 12, CELL = 100, NODES_MAX = (SIZE + 1) * (SIZE + 1) + 2, MAPS = 150, PAIRS = 12 };

/* The map is the grid sheared and moved, which gives it slanting walls and changes no line's clearness. */
typedef struct {
    uint8_t kinds[SIZE * SIZE];
    int32_t shear, offset;
    ground_t *ground;
} trial_map_t;

static point_t on_map(const trial_map_t *map, point_t point)
{
    return (point_t){point.x + map->shear * point.y + map->offset, point.y - map->offset, 0};
}

static bool is_barred(const trial_map_t *map, int column, int row, bool for_sight)
{
    if (column < 0 || row < 0 || column >= SIZE || row >= SIZE)
        return true;
    return for_sight ? map->kinds[row * SIZE + column] == CELL_WALL : map->kinds[row * SIZE + column] != CELL_FLOOR;
}

/* A bit for each barred cell at a point of the grid, in turn round it. */
static unsigned barred_around(const trial_map_t *map, int x, int y, bool for_sight)
{
    return is_barred(map, x, y, for_sight) | (unsigned)is_barred(map, x - 1, y, for_sight) << 1 |
           (unsigned)is_barred(map, x - 1, y - 1, for_sight) << 2 | (unsigned)is_barred(map, x, y - 1, for_sight) << 3;
}

static bool is_pinch(unsigned barred)
{
    return barred == 5 || barred == 10;
}

/* Whether the line meets the inside of a rectangle of cells. */
static bool enters(point_t a, point_t b, int column, int row, int width, int height)
{
    point_t low = {column * CELL, row * CELL, 0};
    point_t high = {low.x + width * CELL, low.y + height * CELL, 0};
    if (MAX(a.x, b.x) <= low.x || MIN(a.x, b.x) >= high.x || MAX(a.y, b.y) <= low.y || MIN(a.y, b.y) >= high.y)
        return false;
    const point_t corners[] = {low, high, {low.x, high.y, 0}, {high.x, low.y, 0}};
    bool left = false;
    bool right = false;
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        left |= side_of(a, b, corners[i]) > 0;
        right |= side_of(a, b, corners[i]) < 0;
    }
    return left && right;
}

static bool is_clear(const trial_map_t *map, point_t a, point_t b, bool for_sight)
{
    for (int row = MIN(a.y, b.y) / CELL - 1; row <= MAX(a.y, b.y) / CELL; row++) {
        for (int column = MIN(a.x, b.x) / CELL - 1; column <= MAX(a.x, b.x) / CELL; column++) {
            point_t corner = {column * CELL, row * CELL, 0};
            if (side_of(a, b, corner) == 0 && dot(heading_to(corner, a), heading_to(corner, b)) < 0 &&
                is_pinch(barred_around(map, column, row, for_sight)))
                return false;
            if (is_barred(map, column, row, for_sight) &&
                (enters(a, b, column, row, 1 + is_barred(map, column + 1, row, for_sight), 1) ||
                 enters(a, b, column, row, 1, 1 + is_barred(map, column, row + 1, for_sight))))
                return false;
        }
    }
    return true;
}

static double length_on_map(const trial_map_t *map, point_t a, point_t b)
{
    return sqrt((double)distance_squared(on_map(map, a), on_map(map, b)));
}

/* Dijkstra's search over every corner that juts out. INFINITY if there is no path. */
static double shortest(const trial_map_t *map, point_t from, point_t to)
{
    point_t nodes[NODES_MAX] = {from, to};
    size_t count = 2;
    for (int i = 0; i < (SIZE + 1) * (SIZE + 1); i++) {
        if (__builtin_popcount(barred_around(map, i % (SIZE + 1), i / (SIZE + 1), false)) == 1)
            nodes[count++] = (point_t){i % (SIZE + 1) * CELL, i / (SIZE + 1) * CELL, 0};
    }
    double lengths[NODES_MAX];
    bool done[NODES_MAX] = {false};
    for (size_t i = 0; i < count; i++)
        lengths[i] = i ? INFINITY : 0;
    for (size_t at = 0; at != 1 && isfinite(lengths[at]);) {
        done[at] = true;
        size_t next = 1;
        for (size_t i = 1; i < count; i++) {
            double length = lengths[at] + length_on_map(map, nodes[at], nodes[i]);
            if (!done[i] && length < lengths[i] && is_clear(map, nodes[at], nodes[i], false))
                lengths[i] = length;
            next = !done[i] && lengths[i] < lengths[next] ? i : next;
        }
        at = next;
    }
    return lengths[1];
}

static trial_map_t invent_map(random_t *random, int32_t offset)
{
    trial_map_t map = {.shear = (int32_t)random_below(random, 3), .offset = offset};
    uint32_t barred_percent = 10 + random_below(random, 30);
    for (size_t i = 1; i < COUNT_OF(map.kinds); i++)
        map.kinds[i] = random_below(random, 100) >= barred_percent ? CELL_FLOOR
                       : random_below(random, 4)                   ? CELL_WALL
                                                                   : CELL_WATER;
    map.kinds[0] = CELL_FLOOR;
    shapes_t shapes;
    char why[GROUND_WHY_BYTES];
    cells_to_shapes(&(cells_t){SIZE, SIZE, map.kinds, {0}, CELL}, &shapes);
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
        bool is_corner = point.x % CELL == 0 && point.y % CELL == 0;
        if (!is_barred(map, column, row, false) &&
            !(is_corner && (is_pinch(barred_around(map, point.x / CELL, point.y / CELL, false)) ||
                            is_pinch(barred_around(map, point.x / CELL, point.y / CELL, true)))))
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
    assert_int_equal(straight_is_clear(map->ground, from, to, false), is_clear(map, a, b, false));
    assert_int_equal(sight_is_clear(map->ground, from.at, to.at, 0), is_clear(map, a, b, true));

    double wanted = shortest(map, a, b);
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
