/* Reads the file of each [map.NAME]: an .agromap or a text grid. */
#ifndef COMMON_FILES_WORLD_MAPS_H
#define COMMON_FILES_WORLD_MAPS_H

#include "common/files/draft.h"
#include "common/files/loaded_world.h"

enum { MAP_FILE_BYTES_MAX = 512 << 20 };

/* The map with this number in the draft, without its spawns. Adds its file to `loaded` unless that has it already, and
 * fills in its source. After an error the source has no ground. */
map_t world_maps_read(const draft_t *draft, uint32_t number, bool skip_file, worldfile_t *loaded);

#endif
