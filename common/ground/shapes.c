#include "common/ground/shapes.h"

#include "common/ground/bounds.h"
#include "common/ground/plane.h"

#include <stdio.h>

void shapes_free(shapes_t *shapes)
{
    VEC_FREE(&shapes->outlines);
    VEC_FREE(&shapes->corners);
    VEC_FREE(&shapes->triangles);
}

static bool check_counts(const shapes_t *shapes, char why[GROUND_WHY_BYTES])
{
    const struct {
        const char *what;
        size_t count, least, most;
    } counts[] = {
        {"polygons", shapes->outlines.count, 1, GROUND_POLYGONS_MAX},
        {"corners", shapes->corners.count, 3, GROUND_CORNERS_MAX},
        {"triangles", shapes->triangles.count, 0, shapes->is_flat ? 0 : GROUND_TRIANGLES_MAX},
    };
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (counts[i].count < counts[i].least || counts[i].count > counts[i].most) {
            snprintf(why, GROUND_WHY_BYTES, "it has %zu %s, and such a map has %zu to %zu", counts[i].count,
                     counts[i].what, counts[i].least, counts[i].most);
            return false;
        }
    }
    size_t corners = 0;
    for (size_t i = 0; i < shapes->outlines.count; i++)
        corners += shapes->outlines.at[i].corner_count;
    snprintf(why, GROUND_WHY_BYTES, "its polygons take %zu corners, and it has %zu", corners, shapes->corners.count);
    return corners == shapes->corners.count;
}

static bool check_extent(const shapes_t *shapes, char why[GROUND_WHY_BYTES])
{
    bounds_t all = bounds_of(shapes->corners.at, shapes->corners.count);
    for (size_t i = 0; i < shapes->triangles.count; i++)
        all = bounds_joined(all, bounds_of(shapes->triangles.at[i].corners, 3));
    const int64_t ends[3][2] = {{all.min.x, all.max.x}, {all.min.y, all.max.y}, {all.min.z, all.max.z}};
    for (size_t axis = 0; axis < COUNT_OF(ends); axis++) {
        if (ends[axis][0] < -POSITION_MAX || ends[axis][1] > POSITION_MAX) {
            snprintf(why, GROUND_WHY_BYTES, "it reaches beyond %d units from 0 along %c", POSITION_MAX / 100,
                     "xyz"[axis]);
            return false;
        }
        if (ends[axis][1] - ends[axis][0] > GROUND_EXTENT_MAX) {
            snprintf(why, GROUND_WHY_BYTES, "it is more than %d units across along %c", GROUND_EXTENT_MAX / 100,
                     "xyz"[axis]);
            return false;
        }
    }
    snprintf(why, GROUND_WHY_BYTES, "it is flat, and yet has heights");
    return !shapes->is_flat || (all.min.z == 0 && all.max.z == 0);
}

static bool points_up(heading_t edge)
{
    return edge.y > 0 || (edge.y == 0 && edge.x > 0);
}

/* It never turns right or back, and goes round once. */
bool shapes_is_convex(const point_t *corners, unsigned count)
{
    unsigned rounds = 0;
    for (unsigned i = 0; i < count; i++) {
        heading_t in = heading_to(corners[i], corners[(i + 1) % count]);
        heading_t out = heading_to(corners[(i + 1) % count], corners[(i + 2) % count]);
        if (cross(in, out) < 0 || (cross(in, out) == 0 && dot(in, out) <= 0))
            return false;
        rounds += !points_up(in) && points_up(out);
    }
    return rounds == 1;
}

bool shapes_check(const shapes_t *shapes, char why[GROUND_WHY_BYTES])
{
    if (!check_counts(shapes, why) || !check_extent(shapes, why))
        return false;
    const point_t *corners = shapes->corners.at;
    for (size_t i = 0; i < shapes->outlines.count; corners += shapes->outlines.at[i++].corner_count) {
        outline_t outline = shapes->outlines.at[i];
        bool is_known = outline.surface <= SURFACE_WATER;
        if (!is_known || !shapes_is_convex(corners, outline.corner_count)) {
            snprintf(why, GROUND_WHY_BYTES, "polygon %zu %s", i,
                     is_known ? "is not convex and anticlockwise" : "has an unknown surface");
            return false;
        }
    }
    return true;
}
