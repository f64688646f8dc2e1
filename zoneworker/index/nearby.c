#include "zoneworker/index/nearby.h"

#include "zoneworker/index/neighbours.h"
#include "zoneworker/index/sleepers.h"
#include "zoneworker/state/rare.h"

const entities_t *nearby_idle(zone_t *zone, const view_t *centre, uint32_t radius)
{
    neighbours_t *near = zone->neighbours;
    neighbours_refresh_idle(near);
    place_t place = place_of(centre->position, centre->instance);
    near->found.count = near->called.count = 0;
    neighbours_collect(near, near->idle.table, box_widened((box_t){place, place}, radius), 0, &near->found);
    for (size_t i = 0; i < near->found.count; i++)
        *VEC_ADD(&near->called) = tables_entity(near->tables, near->found.at[i]);
    return &near->called;
}

const entities_t *nearby_pack(zone_t *zone, uint64_t instance, uint64_t pack)
{
    neighbours_t *near = zone->neighbours;
    uint32_t key = neighbours_pack_key(instance, pack);
    near->found.count = near->called.count = 0;
    grid_collect(near->packs.table, &key, 1, &near->found);
    for (size_t i = 0; i < near->found.count; i++) {
        const entity_t *entity = tables_entity(near->tables, near->found.at[i]);
        if (entity->instance == instance && RARE(zone, entity, pack) == pack)
            *VEC_ADD(&near->called) = entity;
    }
    return &near->called;
}

const entities_t *nearby_sleepers(zone_t *zone, const view_t *player)
{
    return sleepers_near(zone->sleepers, player);
}
