/* Maps from 3D models that are written here as OBJ files, with z up. */
#include "common/base/random.h"
#include "common/ground/path.h"
#include "common/ground/sight.h"
#include "tests/support/unit.h"
#include "tools/bake/model_bake.h"

#include <string.h>
#include <unistd.h>

enum { EYE_HEIGHT = 160 };

static char folder[] = "/tmp/agro-bake-test.XXXXXX";
static char path[64];
static FILE *obj;
static int32_t moved_by; /* along x and y, in hundredths */

static const model_options_t usual = {
    .placement = {.is_z_up = true, .scale_millionths = 1000000},
    .floors = {.radius = 60,
               .height = 200,
               .climb = 90,
               .slope = 4500,
               .cell = 30,
               .cell_height = 20,
               .least_island = 400,
               .tile_cells = 128},
};

static void begin_model(int32_t moved)
{
    obj = fopen(path, "w");
    assert_non_null(obj);
    moved_by = moved;
}

/* In hundredths. */
static void add_face(const double corners[][3], int count)
{
    for (int i = 0; i < count; i++)
        fprintf(obj, "v %.5f %.5f %.5f\n", (corners[i][0] + moved_by) / 100, (corners[i][1] + moved_by) / 100,
                corners[i][2] / 100);
    fputs(count == 3 ? "f -3 -2 -1\n" : "f -4 -3 -2 -1\n", obj);
    fflush(obj);
}

static void add_floor(double left, double near, double right, double far, double z)
{
    add_face((const double[][3]){{left, near, z}, {right, near, z}, {right, far, z}, {left, far, z}}, 4);
}

static void add_wall(double x0, double y0, double x1, double y1, double top)
{
    add_face((const double[][3]){{x0, y0, 0}, {x1, y1, 0}, {x1, y1, top}, {x0, y0, top}}, 4);
}

static ground_t *bake(model_options_t options)
{
    char why[GROUND_WHY_BYTES];
    diagnostics_t diagnostics = {0};
    shapes_t shapes = {0};
    assert_true(model_bake(&(bake_request_t){.source = path, .model = options}, &diagnostics, &shapes));
    ground_t *ground = shapes_check(&shapes, why) ? ground_build(&shapes, why) : NULL;
    if (!ground)
        fail_msg("%s", why);
    shapes_free(&shapes);
    return ground;
}

static model_options_t in_tiles_of(uint64_t cells)
{
    model_options_t options = usual;
    options.floors.tile_cells = cells;
    return options;
}

/* 0 if there is no path. */
static uint64_t length_between(const ground_t *ground, point_t from, point_t to)
{
    path_t found = {0};
    footing_t start = footing_under(ground, from);
    footing_t goal = footing_under(ground, to);
    assert_true(start.polygon != GROUND_NONE && goal.polygon != GROUND_NONE);
    uint64_t length = path_find(ground, start, goal, POSITION_MAX, &found) == PATH_FOUND ? found.length : 0;
    path_free(&found);
    return length;
}

static void stairs_join_two_floors_and_the_ceiling_blocks_sight(void **state)
{
    (void)state;
    const point_t below = {1500, 200, 0};
    const point_t above = {1500, 250, 400};
    begin_model(0);
    add_floor(0, 0, 2000, 1000, 0);
    add_floor(0, 0, 2000, 600, 400);
    add_floor(1500, 600, 2000, 1000, 400);
    ground_t *ground = bake(usual);
    assert_int_equal(ground->island_count, 2);
    assert_int_equal(length_between(ground, below, above), 0);
    free(ground);

    for (int step = 1; step <= 10; step++)
        add_floor(400 + 100 * step, 620, 500 + 100 * step, 1000, 40 * step);
    for (uint64_t side = 16; side <= 128; side += 7) {
        ground = bake(in_tiles_of(side));
        assert_int_equal(footing_under(ground, below).at.z, 0);
        assert_int_equal(footing_under(ground, above).at.z, 400);
        assert_in_range(length_between(ground, below, above), 1500, 2800);
        assert_false(sight_is_clear(ground, below, above, EYE_HEIGHT));
        assert_true(sight_is_clear(ground, below, (point_t){200, 200, 0}, EYE_HEIGHT));
        free(ground);
    }
    fclose(obj);
}

static double hill_height(double x, double y)
{
    return 130 * sin(x / 300) * cos(y / 400);
}

static void heights_follow_hills(void **state)
{
    (void)state;
    begin_model(0);
    for (int i = 0; i < 30 * 30; i++) {
        double corners[4][3];
        for (int corner = 0; corner < 4; corner++) {
            int x = 100 * (i % 30 + (corner == 1 || corner == 2));
            int y = 100 * (i / 30 + (corner >= 2));
            memcpy(corners[corner], (double[]){x, y, hill_height(x, y)}, sizeof corners[corner]);
        }
        add_face((const double(*)[3])corners, 4);
    }
    for (uint64_t side = 23; side < 200; side *= 5) {
        ground_t *ground = bake(in_tiles_of(side));
        for (int32_t x = 150; x < 2850; x += 37) {
            for (int32_t y = 150; y < 2850; y += 41) {
                point_t feet = {x, y, (int32_t)hill_height(x, y)};
                footing_t footing = footing_under(ground, feet);
                assert_true(footing.polygon != GROUND_NONE && abs(footing.at.z - feet.z) <= usual.floors.climb);
            }
        }
        for (const corner_t *edge = ground_corners(ground); edge < ground_corners(ground) + ground->corner_count;
             edge++)
            assert_true(!edge->is_wall || MAX(abs(edge->at.x - 1500), abs(edge->at.y - 1500)) > 1350);
        free(ground);
    }
    fclose(obj);
}

static void write_yard_of_walls(uint64_t seed, int32_t moved)
{
    begin_model(moved);
    add_floor(0, 0, 2500, 2500, 0);
    for (uint64_t wall = 0; wall < 14; wall++) {
        double ends[4];
        for (uint64_t i = 0; i < 4; i++)
            ends[i] = (double)(random_mix(seed * 1000 + wall * 4 + i) % 25000) / 10;
        add_wall(ends[0], ends[1], (ends[0] + ends[2]) / 2, (ends[1] + ends[3]) / 2, 300);
    }
    fclose(obj);
}

/* Places well inside the one are joined in the other, or apart, just the same. */
static void assert_same_islands(const ground_t *one, const ground_t *other)
{
    VEC(point_t) places = {0};
    for (int32_t i = 0; i < 20 * 20; i++) {
        point_t place = {125 * (i % 20), 125 * (i / 20), 0};
        if (footing_under(one, place).polygon != GROUND_NONE && footing_under(other, place).polygon != GROUND_NONE)
            *VEC_ADD(&places) = place;
    }
    assert_true(places.count > 100);
    assert_int_equal(one->island_count, other->island_count);
    for (size_t i = 1; i < places.count; i++)
        assert_int_equal(!length_between(one, places.at[i - 1], places.at[i]),
                         !length_between(other, places.at[i - 1], places.at[i]));
    VEC_FREE(&places);
}

static void tiles_change_no_island(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        write_yard_of_walls(seed, 0);
        ground_t *whole = bake(usual);
        ground_t *tiled = bake(in_tiles_of(16 + seed));
        assert_same_islands(whole, tiled);
        free(whole);
        free(tiled);
    }
}

/* Once walkers have kept from its edges, so little is left that some tiles hold only a thin strip of it, or one cell.
 */
static void a_narrow_bridge_holds_wherever_tiles_cut_it(void **state)
{
    (void)state;
    int held = 0;
    for (int width = 110; width < 230; width += 10) {
        for (int slant = 0; slant <= 2400; slant += 1200) {
            begin_model(0);
            add_floor(0, 0, 500, 300, 0);
            add_face(
                (const double[][3]){
                    {100, 300, 0}, {100 + width, 300, 0}, {100 + width + slant, 2700, 0}, {100 + slant, 2700, 0}},
                4);
            add_floor(slant, 2700, slant + 500, 3000, 0);
            fclose(obj);
            uint64_t lengths[4];
            for (uint64_t i = 0; i < COUNT_OF(lengths); i++) {
                model_options_t options = in_tiles_of(i ? 15 + i : 128);
                options.floors.radius = 30;
                options.floors.least_island = 0;
                ground_t *ground = bake(options);
                lengths[i] = length_between(ground, (point_t){250, 150, 0}, (point_t){slant + 250, 2850, 0});
                assert_int_equal(!lengths[i], !lengths[0]);
                free(ground);
            }
            held += lengths[0] > 0;
        }
    }
    /* Of the 36, some are too narrow, so others are as narrow as can be. */
    assert_in_range(held, 1, 35);
}

static void a_model_far_from_0_gives_the_same_polygons(void **state)
{
    (void)state;
    enum { FAR = 900000000 };
    model_options_t offset = usual;
    offset.placement.offset[0] = offset.placement.offset[1] = FAR;
    write_yard_of_walls(1, 0);
    ground_t *near = bake(usual);
    ground_t *far[2] = {bake(offset)};
    write_yard_of_walls(1, FAR);
    far[1] = bake(usual);
    for (size_t each = 0; each < COUNT_OF(far); each++) {
        assert_int_equal(far[each]->corner_count, near->corner_count);
        for (uint32_t i = 0; i < near->corner_count; i++) {
            point_t at = ground_corners(near)[i].at;
            assert_true(same_point(ground_corners(far[each])[i].at, (point_t){at.x + FAR, at.y + FAR, at.z}));
        }
        free(far[each]);
    }
    free(near);
}

/* Rows of bricks whose ends do not line up, turned by chance, with each corner a little out and either face up. */
static void write_brickwork(uint64_t seed)
{
    double angle = (double)(random_mix(seed) % 628) / 100;
    uint64_t draws = seed << 32;
    begin_model(0);
    for (int row = 0; row < 6; row++) {
        for (int left = 0, right = 0; left < 2000; left = right) {
            right = left + 50 + (int)(random_mix(draws++) % 500);
            right = right > 1950 ? 2000 : right;
            double corners[4][3];
            for (int i = 0; i < 4; i++) {
                double x = (i == 1 || i == 2 ? right : left) - 1000 + (double)(random_mix(draws++) % 100) / 1000;
                double y = 300 * (row + (i >= 2)) - 900;
                memcpy(corners[seed % 2 ? i : 3 - i],
                       (double[]){x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle), 10 * row},
                       sizeof corners[i]);
            }
            add_face((const double(*)[3])corners, 4);
            /* As when an engine splits a polygon that has three corners in line. */
            for (int axis = 0; axis < 3; axis++)
                corners[2][axis] = 0.4 * corners[0][axis] + 0.6 * corners[1][axis];
            if (seed % 3 == 0)
                add_face((const double(*)[3])corners, 3);
        }
    }
    fclose(obj);
}

static void a_navmesh_is_welded_without_a_crack(void **state)
{
    (void)state;
    model_options_t options = usual;
    options.is_navmesh = true;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        write_brickwork(seed);
        ground_t *ground = bake(options);
        const corner_t *corners = ground_corners(ground);
        int64_t walls = 0;
        for (const corner_t *edge = corners; edge < corners + ground->corner_count; edge++)
            walls += edge->is_wall ? distance_between(edge->at, corners[edge->next].at) : 0;
        assert_int_equal(ground->island_count, 1);
        assert_in_range(walls, 2 * (2000 + 1800) - 10, 2 * (2000 + 1800) + 40);
        free(ground);
    }
}

static int make_folder(void **state)
{
    (void)state;
    return mkdtemp(folder) && snprintf(path, sizeof path, "%s/model.obj", folder) > 0 ? 0 : -1;
}

static int remove_folder(void **state)
{
    (void)state;
    unlink(path);
    return rmdir(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stairs_join_two_floors_and_the_ceiling_blocks_sight),
        cmocka_unit_test(heights_follow_hills),
        cmocka_unit_test(tiles_change_no_island),
        cmocka_unit_test(a_narrow_bridge_holds_wherever_tiles_cut_it),
        cmocka_unit_test(a_model_far_from_0_gives_the_same_polygons),
        cmocka_unit_test(a_navmesh_is_welded_without_a_crack),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
