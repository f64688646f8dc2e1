#include "zoneworker/index/terrain.h"

#include "common/base/inline.h"
#include "zoneworker/index/terrains.h"

ALWAYS_INLINE terrain_t terrain_look_up(const zone_t *zone, uint64_t instance)
{
    terrains_t *terrains = zone->terrains;
    if (instance != terrains->last_instance)
        terrains_find(terrains, zone->settings, instance);
    return (terrain_t){terrains->last_ground, terrains->last_map};
}

/* It takes numbers, because GCC would pass a point through memory in a way that stalls the processor. */
static void stand_at(standing_t *standing, const ground_t *ground, int32_t x, int32_t y, int32_t z)
{
    footing_t footing = footing_under_guessing(ground, (point_t){x, y, z}, standing->polygon);
    uint32_t first_corner = footing.polygon == GROUND_NONE ? 0 : ground_polygons(ground)[footing.polygon].first_corner;
    *standing = (standing_t){ground, {x, y, z}, footing.at.z, footing.polygon, first_corner};
}

ALWAYS_INLINE footing_t terrain_footing(const zone_t *zone, const ground_t *ground, slot_t slot, point_t position)
{
    standing_t *standing = &zone->terrains->standings.at[slot];
    if (standing->ground != ground || !same_point(standing->position, position))
        stand_at(standing, ground, position.x, position.y, position.z);
    return (footing_t){{position.x, position.y, standing->height}, standing->polygon};
}

footing_t terrain_goal(const zone_t *zone, const ground_t *ground, slot_t slot, point_t goal)
{
    uint32_t *guess = &zone->terrains->goal_polygons.at[slot];
    footing_t footing = footing_meant(ground, goal, *guess);
    *guess = footing.polygon;
    return footing;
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
