#include "zoneworker/rules/reach.h"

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
    return other->instance == npc->instance && within(home_of(npc), other->position, furthest_from_home(zone, npc));
}

/* To the nearest hundredth; halves go away from the start. */
static int32_t part_way(int32_t from, int32_t to, int64_t travel, int64_t distance)
{
    int64_t moved = (llabs((int64_t)to - from) * travel + distance / 2) / distance;
    return (int32_t)(to < from ? from - moved : from + moved);
}

void walk_toward(zone_t *zone, const entity_t *npc, point_t goal, uint32_t short_by)
{
    point_t from = npc->position;
    int64_t distance = root_of(distance_squared(from, goal));
    int64_t step = speed_of(zone, npc) * zone->settings->tick_us / SECOND_US;
    int64_t travel = MIN(step, distance - short_by);
    if (distance > 0 && travel > 0)
        entity_set_position(zone, npc,
                            (point_t){part_way(from.x, goal.x, travel, distance),
                                      part_way(from.y, goal.y, travel, distance),
                                      part_way(from.z, goal.z, travel, distance)});
}
