/* A map's file and its checks, and a house of two floors in 3D. */
#include "common/ground/map_file.h"
#include "common/ground/path.h"
#include "common/ground/sight.h"
#include "tests/support/unit.h"

#include <string.h>

enum { EYES = 160, UPSTAIRS = 300 };

/* From y = `south` to `north`, and from x = `west` at one height to `east` at another. It blocks sight too. */
static void add_slab(shapes_t *shapes, int32_t west, int32_t east, int32_t south, int32_t north, int32_t west_z,
                     int32_t east_z)
{
    const point_t corners[] = {
        {west, south, west_z}, {east, south, east_z}, {east, north, east_z}, {west, north, west_z}};
    *VEC_ADD(&shapes->outlines) = (outline_t){COUNT_OF(corners), SURFACE_FLOOR};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        *VEC_ADD(&shapes->corners) = corners[i];
    *VEC_ADD(&shapes->triangles) = (triangle_t){{corners[0], corners[1], corners[2]}};
    *VEC_ADD(&shapes->triangles) = (triangle_t){{corners[0], corners[2], corners[3]}};
}

/* A room of 10 by 10 with another above it. The stairs go east beside them to a landing, and then back west. */
static shapes_t house(void)
{
    shapes_t shapes = {0};
    add_slab(&shapes, 0, 1000, 0, 500, 0, 0);
    add_slab(&shapes, 0, 1000, 500, 1000, 0, 0);
    add_slab(&shapes, 1000, 2000, 0, 500, 0, 150);
    add_slab(&shapes, 2000, 2500, 0, 500, 150, 150);
    add_slab(&shapes, 2000, 2500, 500, 1000, 150, 150);
    add_slab(&shapes, 1000, 2000, 500, 1000, UPSTAIRS, 150);
    add_slab(&shapes, 0, 1000, 500, 1000, UPSTAIRS, UPSTAIRS);
    add_slab(&shapes, 0, 1000, 0, 500, UPSTAIRS, UPSTAIRS);
    return shapes;
}

static void floors_are_told_apart_by_height(void **state)
{
    (void)state;
    char why[GROUND_WHY_BYTES];
    shapes_t shapes = house();
    assert_true(shapes_check(&shapes, why));
    ground_t *ground = ground_build(&shapes, why);
    footing_t below = footing_under(ground, (point_t){500, 500, 40});
    footing_t above = footing_under(ground, (point_t){500, 500, 280});
    assert_int_equal(below.at.z, 0);
    assert_int_equal(above.at.z, UPSTAIRS);
    assert_int_equal(footing_under(ground, (point_t){1500, 100, 0}).at.z, 75);
    assert_int_equal(footing_under(ground, (point_t){500, 500, -200}).polygon, GROUND_NONE);
    assert_int_equal(footing_under_guessing(ground, (point_t){500, 200, UPSTAIRS}, 0).at.z, UPSTAIRS);

    assert_false(sight_is_clear(ground, below.at, above.at, EYES)); /* through the seam of two slabs */
    assert_false(sight_is_clear(ground, (point_t){100, 900, 0}, (point_t){900, 100, UPSTAIRS}, EYES));
    assert_true(sight_is_clear(ground, (point_t){100, 900, 0}, (point_t){900, 100, 0}, EYES));
    assert_true(sight_is_clear(ground, (point_t){100, 100, UPSTAIRS}, (point_t){2400, 700, 150}, EYES));

    path_t path = {0};
    assert_int_equal(path_find(ground, below, above, UINT64_MAX, &path), PATH_FOUND);
    assert_int_equal(path.length, 3000);
    assert_int_equal(path.turns.at[path.turns.count - 1].at.z, UPSTAIRS);
    path_free(&path);
    free(ground);
    shapes_free(&shapes);
}

static void a_file_gives_back_its_shapes_and_any_damage_is_refused(void **state)
{
    (void)state;
    char why[GROUND_WHY_BYTES];
    shapes_t shapes = house();
    shapes_t read;
    size_t bytes = 0;
    uint8_t *file = map_file_pack(&shapes, &bytes);
    assert_true(map_file_unpack(file, bytes, &read, why));
    assert_int_equal(read.outlines.count, shapes.outlines.count);
    assert_memory_equal(read.corners.at, shapes.corners.at, shapes.corners.count * sizeof(point_t));
    assert_memory_equal(read.triangles.at, shapes.triangles.at, shapes.triangles.count * sizeof(triangle_t));
    shapes_free(&read);

    for (size_t i = 0; i < bytes; i++) {
        assert_false(map_file_unpack(file, i, &read, why));
        file[i] ^= 1;
        assert_false(map_file_unpack(file, bytes, &read, why));
        file[i] ^= 1;
    }
    file[8] = 2;
    assert_false(map_file_unpack(file, bytes, &read, why));
    assert_string_equal(why, "it has format 2, and this release reads format 1");
    free(file);
    shapes_free(&shapes);
}

static void assert_refused(shapes_t *shapes, const char *cause)
{
    char why[GROUND_WHY_BYTES];
    assert_true(!shapes_check(shapes, why) || !ground_build(shapes, why));
    assert_non_null(strstr(why, cause));
    shapes_free(shapes);
    *shapes = house();
}

static void shapes_that_are_no_map_are_refused_by_name(void **state)
{
    (void)state;
    shapes_t shapes = house();
    shapes.corners.at[6] = (point_t){100, 600, 0};
    assert_refused(&shapes, "polygon 1 is not convex");
    add_slab(&shapes, 0, 1000, 0, 500, 0, 0);
    assert_refused(&shapes, "polygons 0 and 8 lie on top of each other at 0 0");
    add_slab(&shapes, GROUND_EXTENT_MAX, GROUND_EXTENT_MAX + 1, 0, 1, 0, 0);
    assert_refused(&shapes, "more than 671088 units across along x");
    shapes.outlines.at[7].corner_count = 5;
    assert_refused(&shapes, "take 33 corners, and it has 32");
    static const point_t rim[] = {{5000, 0, 0},   {4000, 900, 10}, {4000, -900, 20},
                                  {5100, 0, 400}, {3900, 900, 30}, {3900, -900, 40}};
    for (size_t i = 0; i < COUNT_OF(rim); i++) {
        *VEC_ADD(&shapes.outlines) = (outline_t){3, SURFACE_FLOOR};
        *VEC_ADD(&shapes.corners) = (point_t){4500, 0, 0};
        *VEC_ADD(&shapes.corners) = rim[i];
        *VEC_ADD(&shapes.corners) = rim[(i + 1) % COUNT_OF(rim)];
    }
    assert_refused(&shapes, "passes through itself at 45 0");
    shapes.outlines.count = 0;
    assert_refused(&shapes, "it has 0 polygons");
    shapes_free(&shapes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floors_are_told_apart_by_height),
        cmocka_unit_test(a_file_gives_back_its_shapes_and_any_damage_is_refused),
        cmocka_unit_test(shapes_that_are_no_map_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
