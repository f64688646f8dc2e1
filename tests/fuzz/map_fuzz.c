/* An .agromap file as it is, and small polygons made from the same bytes, of which many pass the checks. Whatever map
 * is accepted, every question about it must be answered, and a path must be one that can be walked. */
#include "common/ground/map_file.h"
#include "common/ground/path.h"
#include "common/ground/sight.h"
#include "common/ground/straight.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static void ask(const ground_t *ground, point_t a, point_t b, path_t *path)
{
    assert(sight_is_clear(ground, a, b, 160) == sight_is_clear(ground, b, a, 160) || ground->is_flat);
    footing_t from = footing_nearest(ground, a, POSITION_MAX, GROUND_NONE);
    footing_t to = footing_under(ground, b);
    if (path_find(ground, from, to, UINT64_MAX, path) != PATH_FOUND)
        return;
    /* As a walker does, it asks again at each turn. */
    for (uint32_t legs = 0; path->turns.count > 1; legs++) {
        assert(legs <= ground->bend_count && straight_is_clear(ground, path->start, path->turns.at[0], false));
        assert(path_find(ground, path->turns.at[0], to, UINT64_MAX, path) == PATH_FOUND);
    }
    assert(straight_is_clear(ground, path->start, to, false));
}

static void use(const shapes_t *shapes)
{
    char why[GROUND_WHY_BYTES];
    ground_t *ground = shapes_check(shapes, why) ? ground_build(shapes, why) : NULL;
    path_t path = {0};
    for (size_t i = 0; ground && i < MIN(shapes->corners.count, 32); i++)
        ask(ground, shapes->corners.at[i], shapes->corners.at[shapes->corners.count - 1 - i], &path);
    path_free(&path);
    free(ground);
}

/* A triangle from each three bytes, on a lattice of 8 by 8 with four heights, so that they share edges and overlap. */
static void make_up(const uint8_t *data, size_t size, shapes_t *shapes)
{
    for (size_t i = 0; i + 3 <= MIN(size, 300); i += 3) {
        triangle_t triangle;
        for (size_t k = 0; k < 3; k++)
            triangle.corners[k] = (point_t){data[i + k] % 8 * 101, data[i + k] / 8 % 8 * 97, data[i + k] / 64 * 250};
        if (side_of(triangle.corners[0], triangle.corners[1], triangle.corners[2]) <= 0)
            continue;
        *VEC_ADD(&shapes->outlines) = (outline_t){3, SURFACE_FLOOR};
        *VEC_ADD(&shapes->triangles) = triangle;
        for (size_t k = 0; k < 3; k++)
            *VEC_ADD(&shapes->corners) = triangle.corners[k];
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char why[GROUND_WHY_BYTES];
    shapes_t shapes;
    if (!map_file_unpack(data, size, &shapes, why)) {
        shapes = (shapes_t){0};
        make_up(data, size, &shapes);
    }
    use(&shapes);
    shapes_free(&shapes);

    /* The same bytes as a file's corners, behind a checksum that is right. */
    for (size_t i = 0; i + sizeof(triangle_t) <= size; i += sizeof(triangle_t)) {
        *VEC_ADD(&shapes.outlines) = (outline_t){3, data[i] % 2};
        VEC_RESERVE(&shapes.corners, shapes.corners.count + 3);
        memcpy(shapes.corners.at + shapes.corners.count, data + i, sizeof(triangle_t));
        shapes.corners.count += 3;
    }
    size_t bytes = 0;
    uint8_t *file = map_file_pack(&shapes, &bytes);
    shapes_free(&shapes);
    if (map_file_unpack(file, bytes, &shapes, why))
        use(&shapes);
    shapes_free(&shapes);
    free(file);
    return 0;
}
