#include "coordinator/world/map_supply.h"

#include "common/base/log.h"

static bool build(const map_supply_t *supply, const map_t *map, built_maps_t *built)
{
    char why[GROUND_WHY_BYTES] = "the world file no longer has it";
    const worldfile_t *world = supply->world_file;
    const map_file_t *given = map_files_find(world->map_files, world->map_file_count, map->checksum);
    if (!given && supply->store && store_medium(supply->store))
        return store_build_map(supply->store, map, built);
    if (given && built_maps_add(built, map->checksum, given->file, given->bytes, why))
        return true;
    log_error("cannot use map '%s': %s", map->name, why);
    return false;
}

bool map_supply_build(const map_supply_t *supply, const settings_t *settings, const engine_t *engine,
                      built_maps_t *built)
{
    for (uint32_t i = 0; i < settings->map_count; i++) {
        const map_t *map = &settings_maps(settings)[i];
        bool is_there = built_maps_find(built, map->checksum) || (engine && engine_holds_map(engine, map->checksum));
        if (!is_there && !build(supply, map, built))
            return false;
    }
    return true;
}
