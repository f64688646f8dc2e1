/* The maps and routes of some settings while they are being put together, before they take their flat form. */
#ifndef COMMON_MODEL_GEOGRAPHY_H
#define COMMON_MODEL_GEOGRAPHY_H

#include "common/model/setting_fields.h"

/* A zeroed one is empty. */
typedef struct {
    VEC(map_t) maps;
    VEC(spawn_t) map_spawns;
    VEC(patrol_route_t) routes;
    VEC(route_point_t) route_points;
} geography_t;

/* Each returns room for the `spawn_count` spawns or `point_count` points, which the caller fills at once. */
spawn_t *geography_add_map(geography_t *geography, const map_t *map);
route_point_t *geography_add_route(geography_t *geography, const char name[NAME_BYTES], uint32_t point_count);

/* Reallocates the settings, with these maps and routes in place of any that they had. */
settings_t *geography_put(const geography_t *geography, settings_t *settings);

void geography_free(geography_t *geography);

/* A route's name in a template, a spawn table or a command may also be this one, so no route has it. */
#define NO_ROUTE_NAME "none"

/* The name for a route as a template holds it. */
static inline const char *settings_route_name(const settings_t *settings, uint32_t route)
{
    return route ? settings_routes(settings)[route - 1].name : NO_ROUTE_NAME;
}

/* Numbers the routes' names as a template does, so that NO_ROUTE_NAME is 0. */
name_index_t settings_index_routes(const settings_t *settings);

/* The number of the map that has this instance from the start, or NAME_UNKNOWN. */
int maps_find_instance(const map_t *maps, size_t count, uint64_t instance);

#endif
