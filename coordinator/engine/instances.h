/* Which instance has which map, in SEGMENT_INSTANCES: by the settings, or because it has been opened. */
#ifndef COORDINATOR_ENGINE_INSTANCES_H
#define COORDINATOR_ENGINE_INSTANCES_H

#include "common/shm/maps.h"
#include "coordinator/engine/memory.h"
#include "coordinator/tick/tick.h"

/* With only `memory` set, it is empty. */
typedef struct {
    memory_t *memory;
    size_t open_count;
    uint64_t hash; /* of the open ones, as a part of the state hash; 0 if there are none */
} instances_t;

/* Where a function here returns false, shared memory is full. A map is 1 + its number, or 0 for none. */

/* Before the settings in memory are replaced by these. One that they give a map no longer counts as opened. */
bool instances_follow(instances_t *instances, const settings_t *settings);

static inline uint32_t instances_map(const instances_t *instances, uint64_t instance)
{
    return maps_of_instance(instances->memory->segments[SEGMENT_INSTANCES].at, instance);
}

/* Whether the settings give it its map. */
bool instances_is_permanent(const instances_t *instances, uint64_t instance);

/* Opens or closes one that is not permanent. Only opening one that has no map can fail. */
bool instances_set(instances_t *instances, uint64_t instance, uint32_t map);

/* The open ones, in no order. Free it. */
open_instances_t instances_list(const instances_t *instances);

#endif
