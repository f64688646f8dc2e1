/* Polygons on their way to a map. Until they are stitched they need not be convex, nor meet corner to corner. */
#ifndef TOOLS_BAKE_PATCHES_H
#define TOOLS_BAKE_PATCHES_H

#include "common/ground/shapes.h"

typedef struct {
    uint32_t first_corner, corner_count;
    uint32_t cells; /* of floor, that it stands for when islands are measured */
} patch_t;

/* A zeroed one is empty. */
typedef struct {
    VEC(patch_t) list;
    VEC(point_t) corners;
} patches_t;

void patches_add(patches_t *patches, const point_t *corners, size_t count, uint32_t cells);
void patches_free(patches_t *patches);

/* `is_dropped` has a flag for each. Returns how many went. */
size_t patches_drop(patches_t *patches, const bool *is_dropped);

/* Adds it as it is if it is convex, and otherwise as triangles, of which the first has the cells. A part that is
 * clockwise or has no area is left out. */
void patches_add_convex(patches_t *patches, const point_t *corners, size_t count, uint32_t cells);

/* They must be convex. */
void patches_to_shapes(const patches_t *patches, shapes_t *shapes);

/* On the level; below 0 if the corners go clockwise. */
int64_t twice_area_of(const point_t *corners, size_t count);

#endif
