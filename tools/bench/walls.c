#include "tools/bench/walls.h"

void walls_add_plot(shapes_t *shapes, point_t centre, int32_t side, int32_t wall_length)
{
    static const point_t ways[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    point_t outer[COUNT_OF(ways)];
    point_t inner[COUNT_OF(ways)];
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        outer[i] = (point_t){centre.x + ways[i].x * side / 2, centre.y + ways[i].y * side / 2, 0};
        inner[i] = (point_t){centre.x + ways[i].x, centre.y + ways[i].y * wall_length / 2, 0};
    }
    shapes->is_flat = true;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const point_t corners[] = {outer[i], outer[(i + 1) % COUNT_OF(ways)], inner[(i + 1) % COUNT_OF(ways)],
                                   inner[i]};
        *VEC_ADD(&shapes->outlines) = (outline_t){COUNT_OF(corners), SURFACE_FLOOR};
        for (size_t k = 0; k < COUNT_OF(corners); k++)
            *VEC_ADD(&shapes->corners) = corners[k];
    }
}
