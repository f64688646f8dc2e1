#include "common/model/geography.h"

#include <string.h>

spawn_t *geography_add_map(geography_t *geography, const map_t *map)
{
    map_t *added = VEC_ADD(&geography->maps);
    *added = *map;
    added->first_spawn = (uint32_t)geography->map_spawns.count;
    geography->map_spawns.count += map->spawn_count;
    VEC_RESERVE(&geography->map_spawns, geography->map_spawns.count + 1);
    return geography->map_spawns.at + added->first_spawn;
}

route_point_t *geography_add_route(geography_t *geography, const char name[NAME_BYTES], uint32_t point_count)
{
    patrol_route_t *added = VEC_ADD(&geography->routes);
    *added = (patrol_route_t){.first_point = (uint32_t)geography->route_points.count, .point_count = point_count};
    memcpy(added->name, name, NAME_BYTES);
    geography->route_points.count += point_count;
    VEC_RESERVE(&geography->route_points, geography->route_points.count + 1);
    return geography->route_points.at + added->first_point;
}

settings_t *geography_put(const geography_t *geography, settings_t *settings)
{
    const struct {
        const void *at;
        size_t bytes;
    } parts[] = {
        {geography->maps.at, geography->maps.count * sizeof(map_t)},
        {geography->map_spawns.at, geography->map_spawns.count * sizeof(spawn_t)},
        {geography->routes.at, geography->routes.count * sizeof(patrol_route_t)},
        {geography->route_points.at, geography->route_points.count * sizeof(route_point_t)},
    };
    size_t bytes = (size_t)((const char *)settings_maps(settings) - (const char *)settings);
    for (size_t i = 0; i < COUNT_OF(parts); bytes += parts[i++].bytes) {
        settings = must_realloc(settings, 1, bytes + parts[i].bytes);
        if (parts[i].bytes)
            memcpy((char *)settings + bytes, parts[i].at, parts[i].bytes);
    }
    settings->map_count = (uint32_t)geography->maps.count;
    settings->map_spawn_count = (uint32_t)geography->map_spawns.count;
    settings->route_count = (uint32_t)geography->routes.count;
    settings->route_point_count = (uint32_t)geography->route_points.count;
    return settings;
}

void geography_free(geography_t *geography)
{
    VEC_FREE(&geography->maps);
    VEC_FREE(&geography->map_spawns);
    VEC_FREE(&geography->routes);
    VEC_FREE(&geography->route_points);
}

name_index_t settings_index_routes(const settings_t *settings)
{
    name_index_t names = {0};
    for (uint32_t route = 0; route <= settings->route_count; route++)
        name_index_add(&names, settings_route_name(settings, route));
    return names;
}

int maps_find_instance(const map_t *maps, size_t count, uint64_t instance)
{
    for (size_t i = 0; i < count; i++)
        if (maps[i].has_instance && maps[i].instance == instance)
            return (int)i;
    return NAME_UNKNOWN;
}
