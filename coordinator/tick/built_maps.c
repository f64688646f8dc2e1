#include "coordinator/tick/built_maps.h"

#include "common/ground/map_file.h"

#include <stdio.h>
#include <string.h>

bool built_maps_add(built_maps_t *maps, uint64_t checksum, const uint8_t *file, size_t bytes,
                    char why[GROUND_WHY_BYTES])
{
    shapes_t shapes;
    if (!map_file_unpack(file, bytes, &shapes, why))
        return false;
    ground_t *ground = NULL;
    if (map_file_checksum(file, bytes) == checksum)
        ground = ground_build(&shapes, why);
    else
        snprintf(why, GROUND_WHY_BYTES, "it holds another map");
    shapes_free(&shapes);
    if (ground)
        *VEC_ADD(maps) = (built_map_t){checksum, ground};
    return ground != NULL;
}

const ground_t *built_maps_find(const built_maps_t *maps, uint64_t checksum)
{
    for (size_t i = 0; i < maps->count; i++) {
        if (maps->at[i].checksum == checksum)
            return maps->at[i].ground;
    }
    return NULL;
}

void built_maps_free(built_maps_t *maps)
{
    for (size_t i = 0; i < maps->count; i++)
        free(maps->at[i].ground);
    VEC_FREE(maps);
}
