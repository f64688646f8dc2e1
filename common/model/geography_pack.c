#include "common/model/geography_pack.h"

#include <string.h>

typedef Agro__Settings__Map packed_map_t;
typedef Agro__Settings__Route packed_route_t;

/* The order of the numbers of one point, and of one spawn. */
enum { AT_X, AT_Y, AT_Z, POINT_WAIT, POINT_VALUES };
enum { SPAWN_TEMPLATE = AT_Z + 1, SPAWN_MAX_HP, SPAWN_LEVEL, SPAWN_PACK, SPAWN_WANDER, SPAWN_ROUTE, SPAWN_VALUES };

static void store_position(int64_t *values, point_t position)
{
    values[AT_X] = position.x;
    values[AT_Y] = position.y;
    values[AT_Z] = position.z;
}

static packed_route_t *store_route(const settings_t *settings, const patrol_route_t *route)
{
    packed_route_t *stored = must_calloc(1, sizeof *stored);
    agro__settings__route__init(stored);
    stored->name = (char *)route->name;
    stored->n_points = (size_t)route->point_count * POINT_VALUES;
    stored->points = must_calloc(stored->n_points, sizeof *stored->points);
    const route_point_t *point = settings_route_points(settings) + route->first_point;
    for (size_t at = 0; at < stored->n_points; at += POINT_VALUES, point++) {
        store_position(stored->points + at, point->at);
        stored->points[at + POINT_WAIT] = point->wait;
    }
    return stored;
}

static packed_map_t *store_map(const settings_t *settings, const map_t *map)
{
    packed_map_t *stored = must_calloc(1, sizeof *stored);
    agro__settings__map__init(stored);
    stored->name = (char *)map->name;
    stored->checksum = map->checksum;
    stored->has_instance = map->has_instance != 0;
    stored->instance = map->instance;
    stored->eye_height = map->eye_height;
    stored->n_spawns = (size_t)map->spawn_count * SPAWN_VALUES;
    stored->spawns = must_calloc(stored->n_spawns, sizeof *stored->spawns);
    const spawn_t *spawn = settings_map_spawns(settings) + map->first_spawn;
    for (size_t at = 0; at < stored->n_spawns; at += SPAWN_VALUES, spawn++) {
        int64_t *values = stored->spawns + at;
        store_position(values, spawn->position);
        values[SPAWN_TEMPLATE] = spawn->template;
        values[SPAWN_MAX_HP] = spawn->max_hp;
        values[SPAWN_LEVEL] = spawn->level;
        values[SPAWN_PACK] = (int64_t)spawn->pack;
        values[SPAWN_WANDER] = spawn->wander_radius;
        values[SPAWN_ROUTE] = spawn->route;
    }
    return stored;
}

void geography_store(const settings_t *settings, Agro__Settings__World *stored)
{
    stored->routes = must_calloc(settings->route_count, sizeof(packed_route_t *));
    stored->n_routes = settings->route_count;
    for (uint32_t i = 0; i < settings->route_count; i++)
        stored->routes[i] = store_route(settings, &settings_routes(settings)[i]);
    stored->maps = must_calloc(settings->map_count, sizeof(packed_map_t *));
    stored->n_maps = settings->map_count;
    for (uint32_t i = 0; i < settings->map_count; i++)
        stored->maps[i] = store_map(settings, &settings_maps(settings)[i]);
}

void geography_free_stored(Agro__Settings__World *stored)
{
    for (size_t i = 0; i < stored->n_routes; i++) {
        free(stored->routes[i]->points);
        free(stored->routes[i]);
    }
    for (size_t i = 0; i < stored->n_maps; i++) {
        free(stored->maps[i]->spawns);
        free(stored->maps[i]);
    }
    free(stored->routes);
    free(stored->maps);
}

static bool is_between(int64_t value, int64_t least, int64_t most)
{
    return value >= least && value <= most;
}

static bool restore_position(const int64_t *values, point_t *position)
{
    *position = (point_t){(int32_t)values[AT_X], (int32_t)values[AT_Y], (int32_t)values[AT_Z]};
    for (size_t axis = AT_X; axis <= AT_Z; axis++)
        if (!is_between(values[axis], -POSITION_MAX, POSITION_MAX))
            return false;
    return true;
}

/* It must be in its kept form, and not yet among `names`. */
static bool restore_name(const char *stored, name_index_t *names, char name[NAME_BYTES])
{
    int next = (int)names->names.count;
    return name_fold(stored, name) && strcmp(name, stored) == 0 && name_index_add(names, name) == next;
}

static bool restore_route(const packed_route_t *stored, int64_t tick_us, name_index_t *names, geography_t *geography)
{
    char name[NAME_BYTES];
    size_t count = stored->n_points / POINT_VALUES;
    if (!restore_name(stored->name, names, name) || count == 0 || stored->n_points % POINT_VALUES != 0 ||
        count > ROUTE_POINTS_MAX - geography->route_points.count)
        return false;
    route_point_t *point = geography_add_route(geography, name, (uint32_t)count);
    for (size_t at = 0; at < stored->n_points; at += POINT_VALUES, point++) {
        const int64_t *values = stored->points + at;
        point->wait = (tick_t)values[POINT_WAIT];
        if (!restore_position(values, &point->at) ||
            !is_between(values[POINT_WAIT], 0, ticks_of(DURATION_MAX_US, tick_us)))
            return false;
    }
    return true;
}

static bool restore_spawn(const Agro__Settings__World *world, const int64_t *values, spawn_t *spawn)
{
    *spawn = (spawn_t){.pack = (uint64_t)values[SPAWN_PACK],
                       .max_hp = values[SPAWN_MAX_HP],
                       .level = (int32_t)values[SPAWN_LEVEL],
                       .template = (uint32_t)values[SPAWN_TEMPLATE],
                       .wander_radius = (int32_t)values[SPAWN_WANDER],
                       .route = (int32_t)values[SPAWN_ROUTE]};
    return restore_position(values, &spawn->position) &&
           is_between(values[SPAWN_TEMPLATE], 0, (int64_t)world->n_templates - 1) &&
           is_between(values[SPAWN_MAX_HP], 0, AMOUNT_MAX) && is_between(values[SPAWN_LEVEL], -1, LEVEL_MAX) &&
           is_between(values[SPAWN_WANDER], -1, POSITION_MAX) &&
           is_between(values[SPAWN_ROUTE], -1, (int64_t)world->n_routes);
}

static bool restore_map(const Agro__Settings__World *world, const packed_map_t *stored, name_index_t *names,
                        geography_t *geography)
{
    size_t count = stored->n_spawns / SPAWN_VALUES;
    map_t map = {.checksum = stored->checksum,
                 .instance = stored->instance,
                 .has_instance = stored->has_instance != 0,
                 .eye_height = stored->eye_height,
                 .spawn_count = (uint32_t)count};
    bool may_have_instance =
        map.has_instance ? maps_find_instance(geography->maps.at, geography->maps.count, map.instance) == NAME_UNKNOWN
                         : map.instance == 0;
    if (!restore_name(stored->name, names, map.name) || !may_have_instance ||
        !is_between(map.eye_height, 0, EYE_HEIGHT_MAX) || stored->n_spawns % SPAWN_VALUES != 0 ||
        count > MAP_SPAWNS_MAX - geography->map_spawns.count)
        return false;
    spawn_t *spawns = geography_add_map(geography, &map);
    for (size_t i = 0; i < count; i++)
        if (!restore_spawn(world, stored->spawns + i * SPAWN_VALUES, &spawns[i]))
            return false;
    return true;
}

bool geography_restore(const Agro__Settings__World *stored, int64_t tick_us, geography_t *geography)
{
    name_index_t routes = {0};
    name_index_t maps = {0};
    name_index_add(&routes, NO_ROUTE_NAME);
    bool valid = stored->n_routes <= ROUTES_MAX && stored->n_maps <= MAPS_MAX;
    for (size_t i = 0; valid && i < stored->n_routes; i++)
        valid = restore_route(stored->routes[i], tick_us, &routes, geography);
    for (size_t i = 0; valid && i < stored->n_maps; i++)
        valid = restore_map(stored, stored->maps[i], &maps, geography);
    name_index_free(&routes);
    name_index_free(&maps);
    return valid;
}
