/* Maps in shared memory, each held once, and which instance has which. Only the coordinator writes them, and only while
 * no worker runs. Both segments are empty unless the settings have a map. */
#ifndef COMMON_SHM_MAPS_H
#define COMMON_SHM_MAPS_H

#include "common/model/setting_fields.h"
#include "common/shm/instance_table.h"

/* At the start of SEGMENT_MAPS. */
typedef struct {
    uint64_t grounds[MAPS_MAX]; /* by map: the offset of its ground_t */
} maps_t;

/* SEGMENT_INSTANCES is an instance_table_t. This gives 1 + the number of the instance's map, or 0 if it has none. */
static inline uint32_t maps_of_instance(const void *instances, uint64_t instance)
{
    return (uint32_t)instance_table_get(instances, instance);
}

#endif
