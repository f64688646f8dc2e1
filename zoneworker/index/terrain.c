#include "zoneworker/index/terrain.h"

#include "common/shm/maps.h"
#include "zoneworker/index/terrains.h"

terrain_t terrain_look_up(const zone_t *zone, uint64_t instance)
{
    const uint8_t *maps = zone->terrains->maps.at;
    uint32_t map = maps_of_instance(zone->terrains->instances.at, instance);
    if (!map)
        return (terrain_t){0};
    return (terrain_t){(const ground_t *)(maps + ((const maps_t *)maps)->grounds[map - 1]),
                       &settings_maps(zone->settings)[map - 1]};
}

static footing_t guess_footing(const ground_t *ground, point_t point, uint32_t *guess)
{
    footing_t footing = footing_under_guessing(ground, point, *guess);
    *guess = footing.polygon;
    return footing;
}

footing_t terrain_footing(const zone_t *zone, const ground_t *ground, slot_t slot, point_t position)
{
    return guess_footing(ground, position, &zone->terrains->guesses.at[slot].position);
}

footing_t terrain_goal(const zone_t *zone, const ground_t *ground, slot_t slot, point_t goal)
{
    return guess_footing(ground, goal, &zone->terrains->guesses.at[slot].goal);
}

static bool same_footing(footing_t a, footing_t b)
{
    return a.polygon == b.polygon && same_point(a.at, b.at);
}

/* An NPC often asks whether it can get to someone, and then at once which way. */
const path_t *terrain_path(const zone_t *zone, const ground_t *ground, footing_t from, footing_t to, uint64_t limit)
{
    terrains_t *terrains = zone->terrains;
    const path_query_t *last = &terrains->last_query;
    if (last->ground != ground || last->limit != limit || !same_footing(last->from, from) ||
        !same_footing(last->to, to)) {
        terrains->last_query = (path_query_t){ground, from, to, limit};
        terrains->last_result = path_find(ground, from, to, limit, &terrains->path);
        zone_shm_heartbeat(&const_tables_of(zone)->arena.shm);
    }
    return terrains->last_result == PATH_FOUND ? &terrains->path : NULL;
}
