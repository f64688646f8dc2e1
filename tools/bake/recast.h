/* Recast, for one tile, as C. Everything is counted in cells from the tile's corner, with z up. */
#ifndef TOOLS_BAKE_RECAST_H
#define TOOLS_BAKE_RECAST_H

#include "common/base/units.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RECAST_RADIUS_MAX = 100,
    RECAST_HEIGHT_MIN = 3,
    RECAST_HEIGHT_MAX = 255,
    RECAST_TOP = 8191,      /* no triangle may reach above this */
    RECAST_FLOORS_MAX = 62, /* over one cell */
    RECAST_CORNERS_MAX = 12,
};

typedef struct {
    int side;   /* of the tile */
    int margin; /* how far beyond it triangles matter */
    int radius, height, climb;
} recast_settings_t;

/* A floor over one cell. */
typedef struct {
    int height;
    int lowest, highest; /* of it, and of the cells that it is joined to */
    unsigned region;     /* a piece of floor that is outlined as a whole, from 1 */
    unsigned beside[4];  /* the regions toward -x, +y, +x and -y: 0 for a wall, and past the limit in other tiles */
} recast_span_t;

typedef struct {
    point_t corners[RECAST_CORNERS_MAX];
    unsigned count, region;
} recast_polygon_t;

typedef struct recast_tile recast_tile_t;

recast_tile_t *recast_open(recast_settings_t settings);
void recast_close(recast_tile_t *tile);

/* First the triangles. */
void recast_add(recast_tile_t *tile, const float corners[3][3], bool is_walkable);

/* Then, once, where there is room to walk. False if there are more than RECAST_FLOORS_MAX. */
bool recast_find_floors(recast_tile_t *tile);

/* Then the polygons, any number of times. `colours` has a number from 1 to 62 for each of the tile's cells, row by
 * row, and no region holds two. False if there are too many for one tile. */
bool recast_outline(recast_tile_t *tile, const uint8_t *colours);

/* The rest tell of the latest outlines. */
unsigned recast_region_limit(const recast_tile_t *tile);

/* Adds twice the area within each region's outline to its place in `areas`. */
void recast_add_region_areas(const recast_tile_t *tile, int64_t *areas);

/* Anticlockwise and convex, unless the region's outline crosses itself. False after the last. */
bool recast_polygon(const recast_tile_t *tile, int index, recast_polygon_t *polygon);

/* Returns how many. */
unsigned recast_spans(const recast_tile_t *tile, int x, int y, recast_span_t spans[RECAST_FLOORS_MAX]);

#ifdef __cplusplus
}
#endif

#endif
