#include "zoneworker/index/terrains.h"

#include "common/shm/maps.h"

static const ground_t *ground_of(const terrains_t *terrains, uint32_t map)
{
    return (const ground_t *)(terrains->maps.at + ((const maps_t *)terrains->maps.at)->grounds[map]);
}

void terrains_find(terrains_t *terrains, const settings_t *settings, uint64_t instance)
{
    uint32_t map = maps_of_instance(terrains->instances.at, instance);
    terrains->last_instance = instance;
    terrains->last_ground = map ? ground_of(terrains, map - 1) : NULL;
    terrains->last_map = map ? &settings_maps(settings)[map - 1] : NULL;
}

/* After a reload, an address may be another map's. */
static void forget_moved_maps(terrains_t *terrains, const settings_t *settings)
{
    uint64_t layout = 0;
    for (uint32_t map = 0; map < settings->map_count; map++)
        layout = random_mix(layout + (uintptr_t)ground_of(terrains, map)) + settings_maps(settings)[map].checksum;
    if (layout != terrains->layout)
        terrains->standings.count = 0;
    terrains->layout = layout;
}

void terrains_open(terrains_t *terrains, const tables_t *tables)
{
    segment_attach(&terrains->maps, &tables->arena.shm.control->segments[SEGMENT_MAPS], false);
    segment_attach(&terrains->instances, &tables->arena.shm.control->segments[SEGMENT_INSTANCES], false);
}

void terrains_follow(terrains_t *terrains, tables_t *tables)
{
    tables->zone.terrains = tables->zone.settings->map_count ? terrains : NULL;
    if (!tables->zone.terrains)
        return;
    segment_t *segments[] = {&terrains->maps, &terrains->instances};
    for (size_t i = 0; i < COUNT_OF(segments); i++) {
        zone_shm_follow(&tables->arena.shm, segments[i]);
        segment_drop_retired(segments[i]);
    }
    terrains->last_query.ground = NULL;
    terrains_find(terrains, tables->zone.settings, terrains->last_instance);
    forget_moved_maps(terrains, tables->zone.settings);
    VEC_FIT_ZEROED(&terrains->standings, tables->arena.shm.control->slot_count);
    VEC_FIT_ZEROED(&terrains->goal_polygons, tables->arena.shm.control->slot_count);
}
