/* Matches the names on the command line to a Tiled map's layers and properties, or says what there is to choose from.
 */
#ifndef TOOLS_BAKE_TILED_CHOICE_H
#define TOOLS_BAKE_TILED_CHOICE_H

#include "tools/bake/request.h"
#include "tools/bake/tiled_map.h"

typedef enum { ROLE_NONE, ROLE_WALLS, ROLE_WATER, ROLE_FLOOR } tiled_role_t;

/* Fills zeroed `roles`, one for each layer. False after reporting a name that the map lacks, or that none was given. */
bool tiled_choose(const tiled_map_t *map, const tiled_options_t *options, tiled_role_t *roles);

/* Whether a tile or an object with these properties is a wall, whatever its layer. */
bool tiled_has_wall_property(const tiled_options_t *options, const json_t *properties);

#endif
