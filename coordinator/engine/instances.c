#include "coordinator/engine/instances.h"

#include <string.h>

static instance_table_t *table_of(const instances_t *instances)
{
    return (instance_table_t *)instances->memory->segments[SEGMENT_INSTANCES].at;
}

static uint64_t hash_of(uint64_t instance, uint32_t map)
{
    return map ? random_mix(random_mix(instance) + map) : 0;
}

static void count(instances_t *instances, uint64_t instance, uint32_t was, uint32_t map)
{
    instances->open_count += (size_t)((map != 0) - (was != 0));
    instances->hash += hash_of(instance, map) - hash_of(instance, was);
}

/* Frees `table`. */
static bool replace_table(instances_t *instances, instance_table_t *table)
{
    bool fits = memory_grow(instances->memory, SEGMENT_INSTANCES, instance_table_bytes(table));
    if (fits) {
        memcpy(table_of(instances), table, instance_table_bytes(table));
        segment_shrink(&instances->memory->segments[SEGMENT_INSTANCES], instance_table_bytes(table));
    }
    free(table);
    return fits;
}

bool instances_follow(instances_t *instances, const settings_t *settings)
{
    if (!settings->map_count && !table_of(instances))
        return true;
    open_instances_t open = instances_list(instances);
    instance_table_t *table = instance_table_refit(NULL, open.count + settings->map_count);
    for (uint32_t i = 0; i < settings->map_count; i++) {
        if (settings_maps(settings)[i].has_instance)
            instance_table_put(table, settings_maps(settings)[i].instance, i + 1);
    }
    for (size_t i = 0; i < open.count; i++) {
        /* Only a forged journal can take a map away. */
        if (instance_table_get(table, open.at[i].instance) || open.at[i].map >= settings->map_count)
            count(instances, open.at[i].instance, open.at[i].map + 1, 0);
        else
            instance_table_put(table, open.at[i].instance, open.at[i].map + 1);
    }
    VEC_FREE(&open);
    return replace_table(instances, table);
}

static bool is_given_by_settings(const instances_t *instances, uint64_t instance, uint64_t map)
{
    const map_t *given = &settings_maps(memory_settings(instances->memory))[map - 1];
    return given->has_instance && given->instance == instance;
}

bool instances_is_permanent(const instances_t *instances, uint64_t instance)
{
    uint32_t map = instances_map(instances, instance);
    return map && is_given_by_settings(instances, instance, map);
}

bool instances_set(instances_t *instances, uint64_t instance, uint32_t map)
{
    uint32_t was = instances_map(instances, instance);
    if (map == was)
        return true;
    if (!was && instance_table_is_misfit(table_of(instances)) &&
        !replace_table(instances, instance_table_refit(table_of(instances), 1)))
        return false;
    instance_table_put(table_of(instances), instance, map);
    count(instances, instance, was, map);
    if (!map && instance_table_is_misfit(table_of(instances)))
        replace_table(instances, instance_table_refit(table_of(instances), 1));
    return true;
}

open_instances_t instances_list(const instances_t *instances)
{
    const instance_table_t *table = table_of(instances);
    open_instances_t open = {0};
    for (uint64_t i = 0; open.count < instances->open_count; i++) {
        const instance_entry_t *entry = &table->entries[i];
        if (entry->value && !is_given_by_settings(instances, entry->instance, entry->value))
            *VEC_ADD(&open) = (open_instance_t){entry->instance, (uint32_t)entry->value - 1};
    }
    return open;
}
