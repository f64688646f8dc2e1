#include "zoneworker/rules/reach.h"

#include "common/base/inline.h"
#include "common/ground/sight.h"
#include "common/ground/straight.h"

static slot_t slot_of_view(const zone_t *zone, const view_t *view)
{
    return (slot_t)(view - zone->views);
}

bool is_in_sight_on_map(const zone_t *zone, const entity_t *entity, const view_t *other)
{
    terrain_t terrain = terrain_of(zone, entity->instance);
    if (!terrain.ground)
        return true;
    if (!terrain.ground->is_flat)
        return sight_is_clear(terrain.ground, entity->position, other->position, terrain.map->eye_height);
    return straight_is_clear(terrain.ground, terrain_footing(zone, terrain.ground, entity->slot, entity->position),
                             terrain_footing(zone, terrain.ground, slot_of_view(zone, other), other->position), true);
}

const patrol_route_t *route_of(const zone_t *zone, const entity_t *npc)
{
    uint32_t own = RARE(zone, npc, own_route);
    uint32_t route = own ? own - 1 : entity_template(zone, npc)->route;
    if (!route || route > zone->settings->route_count || RARE(zone, npc, left_route))
        return NULL;
    return &settings_routes(zone->settings)[route - 1];
}

ALWAYS_INLINE footing_t footing_of(const zone_t *zone, const ground_t *ground, const entity_t *npc)
{
    footing_t under = terrain_footing(zone, ground, npc->slot, npc->position);
    if (footing_island(ground, under) != GROUND_NONE)
        return under;
    return footing_nearest(ground, npc->position, entity_template(zone, npc)->path_limit, GROUND_NONE);
}

/* On a flat map heights mean nothing to the ground, and an NPC matches its target's as it would in open space. */
ALWAYS_INLINE approach_t approach_to(const zone_t *zone, const ground_t *ground, const entity_t *npc, footing_t from,
                                     slot_t slot)
{
    uint32_t reach = entity_template(zone, npc)->reach;
    uint32_t island = footing_island(ground, from);
    point_t target = zone->views[slot].position;
    footing_t goal = terrain_footing(zone, ground, slot, target);
    if (island == GROUND_NONE)
        return (approach_t){from, 0, slot};
    if (ground->is_flat)
        goal.at.z = target.z;
    if (footing_island(ground, goal) == island && within(goal.at, target, reach))
        return (approach_t){
            goal, same_point(goal.at, target) ? reach : reach - (uint32_t)root_of(distance_squared(goal.at, target)),
            slot};
    goal = footing_nearest(ground, target, reach, island);
    if (ground->is_flat)
        goal.at.z = target.z;
    return (approach_t){goal, 0, slot};
}

/* A place on the NPC's side, just within reach, from which it sees its prey but cannot walk straight there. It looks
 * to the sides only while the places before lie in the water. */
static footing_t vantage_for(const zone_t *zone, const ground_t *ground, const entity_t *npc, footing_t from,
                             approach_t approach)
{
    enum { ROUNDING = 3 };
    point_t target = zone->views[approach.prey].position;
    int32_t eye_height = terrain_of(zone, npc->instance).map->eye_height;
    uint32_t reach = entity_template(zone, npc)->reach;
    point_t centre = {target.x, target.y, ground->is_flat ? npc->position.z : from.at.z};
    int64_t length = root_of(squared(reach) - MIN(distance_squared(centre, target), squared(reach))) - ROUNDING;
    for (size_t veer = 0; length > 0 && veer < VEERS; veer++) {
        point_t place = point_ahead(centre, heading_veered(heading_to(target, from.at), veer), length);
        if (straight_walk(ground, approach.goal, place).polygon != GROUND_NONE)
            break;
        footing_t footing = footing_under(ground, place);
        bool can_stand = footing_island(ground, footing) == footing_island(ground, from);
        footing.at.z = ground->is_flat ? place.z : footing.at.z;
        if (!sight_is_clear(ground, can_stand ? footing.at : place, target, eye_height))
            break;
        if (can_stand && within(footing.at, target, reach))
            return footing;
    }
    return (footing_t){target, GROUND_NONE};
}

const path_t *approach_path(const zone_t *zone, const ground_t *ground, const entity_t *npc, footing_t from,
                            approach_t approach, uint64_t limit)
{
    footing_t vantage = {.polygon = GROUND_NONE};
    if (approach.prey && (ground->has_water || !ground->is_flat))
        vantage = vantage_for(zone, ground, npc, from, approach);
    const path_t *path = vantage.polygon == GROUND_NONE ? NULL : terrain_path(zone, ground, from, vantage, limit);
    if (!path)
        return terrain_path(zone, ground, from, approach.goal, limit);
    path =
        terrain_path(zone, ground, from, approach.goal, MIN(path->length + entity_template(zone, npc)->reach, limit));
    return path ? path : terrain_path(zone, ground, from, vantage, limit);
}

/* A leg stays inside a circle if its ends do. The NPC goes no further than a turn from which it can strike. */
static bool keeps_near_home(const zone_t *zone, const entity_t *npc, const view_t *other, const path_t *path,
                            uint32_t radius)
{
    terrain_t terrain = terrain_of(zone, npc->instance);
    for (size_t i = 0; i + 1 < path->turns.count; i++) {
        point_t turn = path->turns.at[i].at;
        turn.z = terrain.ground->is_flat ? npc->position.z : turn.z;
        if (!within(home_of(zone, npc), turn, radius))
            return false;
        if (within(turn, other->position, entity_template(zone, npc)->reach) &&
            sight_is_clear(terrain.ground, turn, other->position, terrain.map->eye_height))
            break;
    }
    return true;
}

/* As has_path_to, by a path that stays within `radius` of its home, unless that is UINT32_MAX. */
static bool has_path_within(const zone_t *zone, const entity_t *npc, slot_t slot, uint32_t radius)
{
    terrain_t terrain = terrain_of(zone, npc->instance);
    const template_t *template = entity_template(zone, npc);
    const view_t *other = &zone->views[slot];
    if (!terrain.ground || other->instance != npc->instance || can_strike(zone, npc, other))
        return true;
    if (template->flies) /* it can go right up to anyone who is not inside a wall */
        return sight_is_clear(terrain.ground, other->position, other->position, terrain.map->eye_height);
    footing_t from = footing_of(zone, terrain.ground, npc);
    approach_t approach = approach_to(zone, terrain.ground, npc, from, slot);
    footing_t goal = approach.goal;
    if (goal.polygon == GROUND_NONE ||
        (!same_point(goal.at, other->position) &&
         !sight_is_clear(terrain.ground, goal.at, other->position, terrain.map->eye_height)))
        return false;
    const path_t *path = approach_path(zone, terrain.ground, npc, from, approach, chase_limit_of(template));
    return path && (radius == UINT32_MAX || keeps_near_home(zone, npc, other, path, radius));
}

bool has_path_to(const zone_t *zone, const entity_t *npc, slot_t slot)
{
    return has_path_within(zone, npc, slot, UINT32_MAX);
}

uint32_t furthest_from_home(const zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    if (!speed_of(zone, npc))
        return template->reach;
    return template->homing == HOMING_NONE ? UINT32_MAX : template->leash_radius;
}

bool can_get_to(const zone_t *zone, const entity_t *npc, slot_t slot)
{
    const view_t *other = &zone->views[slot];
    uint32_t furthest = furthest_from_home(zone, npc);
    if (other->instance != npc->instance || !within(home_of(zone, npc), other->position, furthest))
        return false;
    return !zone->terrains ||
           (speed_of(zone, npc) ? has_path_within(zone, npc, slot, furthest) : is_in_sight(zone, npc, other));
}
