/* Maps in shared memory, each held once, and which instance has which. Only the coordinator writes them, and only while
 * no worker runs. */
#ifndef COMMON_SHM_MAPS_H
#define COMMON_SHM_MAPS_H

#include "common/base/random.h"
#include "common/model/setting_fields.h"

/* At the start of SEGMENT_MAPS, if the settings have any map. */
typedef struct {
    uint64_t grounds[MAPS_MAX]; /* by map: the offset of its ground_t */
} maps_t;

typedef struct {
    uint64_t instance;
    uint64_t map; /* 1 + its number, or 0 in a free entry */
} instance_map_t;

/* Likewise SEGMENT_INSTANCES: a hash table with linear probing. */
typedef struct {
    uint64_t size; /* a power of two; at least one entry is always free */
    instance_map_t entries[];
} instance_maps_t;

/* The instance's entry, or else the free one where it would go. */
static inline const instance_map_t *instance_maps_find(const instance_maps_t *table, uint64_t instance)
{
    uint64_t at = random_mix(instance) & (table->size - 1);
    while (table->entries[at].map && table->entries[at].instance != instance)
        at = (at + 1) & (table->size - 1);
    return &table->entries[at];
}

#endif
