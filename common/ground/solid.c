#include "common/ground/solid.h"

/* Wide enough for a line between any two positions. */
typedef struct {
    int64_t x, y, z;
} arrow_t;

static arrow_t arrow_to(point_t from, point_t to)
{
    return (arrow_t){(int64_t)to.x - from.x, (int64_t)to.y - from.y, (int64_t)to.z - from.z};
}

/* The sign of the volume between three arrows, which tells on which side of the first two the third lies. */
static int handedness(arrow_t a, arrow_t b, arrow_t c)
{
    signed_wide_t volume = ((signed_wide_t)a.y * b.z - (signed_wide_t)a.z * b.y) * c.x +
                           ((signed_wide_t)a.z * b.x - (signed_wide_t)a.x * b.z) * c.y +
                           ((signed_wide_t)a.x * b.y - (signed_wide_t)a.y * b.x) * c.z;
    return (volume > 0) - (volume < 0);
}

/* Its edges count, so no line slips between two that share one. A line that only ends on it does not. */
static bool pierces(const triangle_t *triangle, point_t from, point_t to)
{
    const point_t *corners = triangle->corners;
    arrow_t first = arrow_to(corners[0], corners[1]);
    arrow_t second = arrow_to(corners[0], corners[2]);
    if (handedness(first, second, arrow_to(corners[0], from)) * handedness(first, second, arrow_to(corners[0], to)) >=
        0)
        return false;
    bool sides[3] = {false};
    for (unsigned i = 0; i < 3; i++)
        sides[1 + handedness(arrow_to(from, corners[i]), arrow_to(from, corners[(i + 1) % 3]), arrow_to(from, to))] =
            true;
    return !(sides[0] && sides[2]);
}

/* It may say yes for a box that the line passes over or under. */
static bool may_meet(const bounds_t *box, const bounds_t *line, point_t from, arrow_t along)
{
    if (box->min.x > line->max.x || box->max.x < line->min.x || box->min.y > line->max.y || box->max.y < line->min.y ||
        box->min.z > line->max.z || box->max.z < line->min.z)
        return false;
    arrow_t low = arrow_to(from, box->min);
    arrow_t high = arrow_to(from, box->max);
    int64_t leftmost = MAX(along.x * low.y, along.x * high.y) - MIN(along.y * low.x, along.y * high.x);
    int64_t rightmost = MIN(along.x * low.y, along.x * high.y) - MAX(along.y * low.x, along.y * high.x);
    return leftmost >= 0 && rightmost <= 0;
}

bool solid_is_between(const ground_t *ground, point_t from, point_t to, int32_t height)
{
    from.z += height;
    to.z += height;
    const bounds_node_t *tree = ground_triangle_tree(ground);
    bounds_t line = bounds_of((point_t[]){from, to}, 2);
    for (size_t at = 0; at < bounds_tree_size(ground->triangle_count);) {
        const bounds_node_t *node = &tree[at];
        bool is_near = may_meet(&node->bounds, &line, from, arrow_to(from, to));
        at = is_near ? at + 1 : node->after;
        if (is_near && node->item != NOT_A_LEAF && pierces(&ground_triangles(ground)[node->item], from, to))
            return true;
    }
    return false;
}
