/* Covers one tile's floors with polygons that follow their heights. */
#ifndef TOOLS_BAKE_FLOOR_TILE_H
#define TOOLS_BAKE_FLOOR_TILE_H

#include "tools/bake/patches.h"
#include "tools/bake/recast.h"

/* Adds them in the tile's own cells. They stray from a floor by at most `tolerance` cells of height, or beside a step
 * by that step. False if they are too many for one tile. */
bool floor_tile_cover(recast_tile_t *tile, int side, double tolerance, patches_t *patches);

#endif
