#include "tools/bench/walls.h"

void walls_add_plot(shapes_t *shapes, point_t centre, int32_t side, int32_t wall_length)
{
    int32_t edge = side / 2, tip = wall_length / 2;
    point_t quarter[] = {{1, 1, 0}, {tip, 0, 0}, {edge, 0, 0}, {edge, edge, 0}, {0, edge, 0}, {0, tip, 0}};
    shapes->is_flat = true;
    for (unsigned turn = 0; turn < 4; turn++) {
        *VEC_ADD(&shapes->outlines) = (outline_t){COUNT_OF(quarter), SURFACE_FLOOR};
        for (size_t i = 0; i < COUNT_OF(quarter); i++) {
            *VEC_ADD(&shapes->corners) = (point_t){centre.x + quarter[i].x, centre.y + quarter[i].y, 0};
            quarter[i] = (point_t){-quarter[i].y, quarter[i].x, 0};
        }
    }
}
