/* A map as it is stored: convex polygons with whole corners, and in 3D the triangles that block sight. All else is
 * derived when it is loaded (ground.h), so a file holds no index that could be wrong. */
#ifndef COMMON_GROUND_SHAPES_H
#define COMMON_GROUND_SHAPES_H

#include "common/base/units.h"
#include "common/base/vec.h"

#include <stdbool.h>

enum {
    GROUND_POLYGONS_MAX = 4000000,
    GROUND_CORNERS_MAX = 16000000,
    GROUND_TRIANGLES_MAX = 8000000,
    POLYGON_CORNERS_MAX = 255,
    /* Along each axis, in hundredths: 671,088 units. The search's arithmetic is exact up to this. */
    GROUND_EXTENT_MAX = 1 << 26,
    GROUND_WHY_BYTES = 160,
};

typedef enum { SURFACE_FLOOR, SURFACE_WATER /* stops walking, but not sight */ } surface_t;

typedef struct {
    uint8_t corner_count, surface;
} outline_t;

typedef struct {
    point_t corners[3];
} triangle_t;

/* Two polygons are joined where one has an edge from A to B and the other from B to A. A zeroed one is empty. */
typedef struct {
    bool is_flat; /* height is ignored, and whatever no polygon covers blocks sight */
    VEC(outline_t) outlines;
    VEC(point_t) corners; /* of each polygon in turn, anticlockwise; three may be in line */
    VEC(triangle_t) triangles;
} shapes_t;

void shapes_free(shapes_t *shapes);

/* And anticlockwise, as a polygon must be. */
bool shapes_is_convex(const point_t *corners, unsigned count);

/* Whether they make a map, within the limits above. If not, it says why. */
bool shapes_check(const shapes_t *shapes, char why[GROUND_WHY_BYTES]);

#endif
