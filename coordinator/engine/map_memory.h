/* Keeps the settings' maps in SEGMENT_MAPS: one ground for each checksum, with no gaps. */
#ifndef COORDINATOR_ENGINE_MAP_MEMORY_H
#define COORDINATOR_ENGINE_MAP_MEMORY_H

#include "coordinator/engine/memory.h"
#include "coordinator/tick/built_maps.h"

typedef struct {
    uint64_t checksum, offset, bytes;
} held_map_t;

/* By offset. A zeroed one is empty. */
typedef VEC(held_map_t) held_maps_t;

/* NULL if it is not held. */
const held_map_t *map_memory_find(const held_maps_t *held, uint64_t checksum);

/* Drops the maps that the settings do not name, and adds those that are not held, which must be in `built`. False if
 * shared memory is full. */
bool map_memory_follow(held_maps_t *held, memory_t *memory, const settings_t *settings, const built_maps_t *built);

#endif
