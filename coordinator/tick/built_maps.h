/* Maps that have been built from their files, in private memory, on their way to the engine. */
#ifndef COORDINATOR_TICK_BUILT_MAPS_H
#define COORDINATOR_TICK_BUILT_MAPS_H

#include "common/ground/ground.h"

typedef struct {
    uint64_t checksum;
    ground_t *ground;
} built_map_t;

/* A zeroed one is empty. */
typedef VEC(built_map_t) built_maps_t;

/* Checks the whole file, and that it has this checksum. Any thread may call it. */
bool built_maps_add(built_maps_t *maps, uint64_t checksum, const uint8_t *file, size_t bytes,
                    char why[GROUND_WHY_BYTES]);

/* NULL if it is not there. */
const ground_t *built_maps_find(const built_maps_t *maps, uint64_t checksum);

void built_maps_free(built_maps_t *maps);

#endif
