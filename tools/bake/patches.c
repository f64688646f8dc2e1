#include "tools/bake/patches.h"

#include "common/ground/plane.h"

void patches_add(patches_t *patches, const point_t *corners, size_t count, uint32_t cells)
{
    *VEC_ADD(&patches->list) = (patch_t){(uint32_t)patches->corners.count, (uint32_t)count, cells};
    for (size_t i = 0; i < count; i++)
        *VEC_ADD(&patches->corners) = corners[i];
}

void patches_free(patches_t *patches)
{
    VEC_FREE(&patches->list);
    VEC_FREE(&patches->corners);
}

size_t patches_drop(patches_t *patches, const bool *is_dropped)
{
    patches_t kept = {0};
    for (size_t i = 0; i < patches->list.count; i++) {
        patch_t patch = patches->list.at[i];
        if (!is_dropped[i])
            patches_add(&kept, patches->corners.at + patch.first_corner, patch.corner_count, patch.cells);
    }
    size_t dropped = patches->list.count - kept.list.count;
    patches_free(patches);
    *patches = kept;
    return dropped;
}

int64_t twice_area_of(const point_t *corners, size_t count)
{
    int64_t area = 0;
    for (size_t i = 2; i < count; i++)
        area += side_of(corners[0], corners[i - 1], corners[i]);
    return area;
}

/* Whether the triangle of a corner and its neighbours can be cut off: no other corner is in it or on its edges. */
static bool is_ear(const point_t *corners, const size_t *next, size_t before)
{
    size_t after = next[next[before]];
    point_t a = corners[before];
    point_t b = corners[next[before]];
    point_t c = corners[after];
    if (side_of(a, b, c) <= 0)
        return false;
    for (size_t i = next[after]; i != before; i = next[i]) {
        if (side_of(a, b, corners[i]) >= 0 && side_of(b, c, corners[i]) >= 0 && side_of(c, a, corners[i]) >= 0)
            return false;
    }
    return true;
}

static void add_ears(patches_t *patches, const point_t *corners, size_t count, uint32_t cells)
{
    size_t *next = must_calloc(count, sizeof *next);
    for (size_t i = 0; i < count; i++)
        next[i] = (i + 1) % count;
    for (size_t at = 0, left = count, tried = 0; left >= 3 && tried < left; at = next[at]) {
        tried++;
        if (!is_ear(corners, next, at))
            continue;
        patches_add(patches, (point_t[]){corners[at], corners[next[at]], corners[next[next[at]]]}, 3, cells);
        next[at] = next[next[at]];
        left--;
        cells = 0;
        tried = 0;
    }
    free(next);
}

void patches_add_convex(patches_t *patches, const point_t *corners, size_t count, uint32_t cells)
{
    if (count <= POLYGON_CORNERS_MAX && shapes_is_convex(corners, (unsigned)count))
        patches_add(patches, corners, count, cells);
    else
        add_ears(patches, corners, count, cells);
}

void patches_to_shapes(const patches_t *patches, shapes_t *shapes)
{
    for (size_t i = 0; i < patches->list.count; i++)
        *VEC_ADD(&shapes->outlines) = (outline_t){(uint8_t)patches->list.at[i].corner_count, SURFACE_FLOOR};
    for (size_t i = 0; i < patches->corners.count; i++)
        *VEC_ADD(&shapes->corners) = patches->corners.at[i];
}
