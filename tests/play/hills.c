#include "tests/play/hills.h"

#include "common/ground/map_file.h"

enum { RAMP_FIRST_ROW = 2, GALLERY_ROW = 6, GALLERY_HEIGHT = 400, WALL_HEIGHT = 300, BUMP_MAX = 70 };

/* Corners are pushed a little aside, so that no edge runs along an axis. */
static point_t corner_at(int x, int y, bool is_upstairs)
{
    random_t random = {(uint64_t)x * (GRID_SIZE + 1) + (uint64_t)y};
    point_t corner = {x * GRID_CELL, y * GRID_CELL, 0};
    corner.x += (int32_t)random_below(&random, BUMP_MAX / 2);
    corner.y += (int32_t)random_below(&random, BUMP_MAX / 2);
    corner.z += (int32_t)random_below(&random, BUMP_MAX);
    if (is_upstairs)
        corner.z += GALLERY_HEIGHT * (MIN(y, GALLERY_ROW) - RAMP_FIRST_ROW) / (GALLERY_ROW - RAMP_FIRST_ROW);
    return corner;
}

static void add_cell(shapes_t *shapes, int x, int y, bool is_upstairs, bool is_wall)
{
    const point_t at[] = {corner_at(x, y, is_upstairs), corner_at(x + 1, y, is_upstairs),
                          corner_at(x + 1, y + 1, is_upstairs), corner_at(x, y + 1, is_upstairs)};
    for (size_t i = 0; is_wall && i < COUNT_OF(at); i++) {
        point_t a = at[i], b = at[(i + 1) % COUNT_OF(at)];
        point_t over_a = {a.x, a.y, WALL_HEIGHT}, over_b = {b.x, b.y, WALL_HEIGHT};
        *VEC_ADD(&shapes->triangles) = (triangle_t){{a, b, over_b}};
        *VEC_ADD(&shapes->triangles) = (triangle_t){{a, over_b, over_a}};
    }
    for (size_t half = 0; !is_wall && half < 2; half++) {
        triangle_t triangle = {{at[0], at[1 + half], at[2 + half]}};
        *VEC_ADD(&shapes->triangles) = triangle;
        *VEC_ADD(&shapes->outlines) = (outline_t){3, SURFACE_FLOOR};
        for (size_t i = 0; i < COUNT_OF(triangle.corners); i++)
            *VEC_ADD(&shapes->corners) = triangle.corners[i];
    }
}

/* Water leaves a hole. */
void play_hills_write(const play_grid_t *grid, FILE *file)
{
    shapes_t shapes = {0};
    for (int y = 0; y < GRID_SIZE; y++) {
        for (int x = 0; x < GRID_SIZE; x++) {
            bool is_ramp = x == 0 && y >= RAMP_FIRST_ROW && y < GALLERY_ROW;
            if (is_ramp || y == GALLERY_ROW || y == GALLERY_ROW + 1)
                add_cell(&shapes, x, y, true, false);
            if (!is_ramp && grid->rows[y][x] != '~')
                add_cell(&shapes, x, y, false, grid->rows[y][x] == '#');
        }
    }
    size_t bytes;
    uint8_t *packed = map_file_pack(&shapes, &bytes);
    fwrite(packed, 1, bytes, file);
    free(packed);
    shapes_free(&shapes);
}
