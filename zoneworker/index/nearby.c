#include "zoneworker/index/nearby.h"

#include "zoneworker/index/neighbours.h"
#include "zoneworker/index/tree_search.h"
#include "zoneworker/state/rare.h"

/* The group is a faction among the helpers, and otherwise a pack. */
static const entities_t *find(neighbours_t *near, const tree_t *tree, const view_t *caller, uint64_t group,
                              uint32_t radius, point_t goal)
{
    neighbours_refresh_in_round(near);
    near->found.count = near->called.count = 0;
    tree_reaching(tree->table, (area_t){tree_layer(caller->instance, group), radius, caller->position}, goal,
                  &near->found);
    for (size_t i = 0; i < near->found.count; i++) {
        const entity_t *npc = tables_entity(near->tables, near->found.at[i]);
        if (npc->instance == caller->instance &&
            group == (tree == &near->helpers ? npc->faction : RARE(&near->tables->zone, npc, pack)))
            *VEC_ADD(&near->called) = npc;
    }
    return &near->called;
}

const entities_t *nearby_helpers(zone_t *zone, const view_t *caller, uint32_t radius, const view_t *enemy)
{
    neighbours_t *near = zone->neighbours;
    neighbours_start_helping(near);
    return find(near, &near->helpers, caller, caller->faction, radius, enemy->position);
}

const entities_t *nearby_idle_of_pack(zone_t *zone, const view_t *caller, uint64_t pack, const view_t *enemy)
{
    return find(zone->neighbours, &zone->neighbours->packs, caller, pack, RADIUS_ANY, enemy->position);
}

const entities_t *nearby_fighters_of_pack(zone_t *zone, const view_t *caller, uint64_t pack)
{
    return find(zone->neighbours, &zone->neighbours->fighters, caller, pack, RADIUS_ANY, (point_t){0});
}

const entities_t *nearby_sleepers(zone_t *zone, const view_t *player)
{
    neighbours_t *near = zone->neighbours;
    near->found.count = near->called.count = 0;
    tree_reaching(near->sleepers.table,
                  (area_t){tree_layer(player->instance, 0), zone->settings->wake_radius, player->position},
                  player->position, &near->found);
    for (size_t i = 0; i < near->found.count; i++) {
        const entity_t *npc = tables_entity(near->tables, near->found.at[i]);
        if (npc->instance == player->instance)
            *VEC_ADD(&near->called) = npc;
    }
    return &near->called;
}

void nearby_note_pack(zone_t *zone, const entity_t *npc)
{
    neighbours_enter(zone->neighbours, npc);
}

const entities_t *nearby_living(zone_t *zone, const view_t *caller, unsigned faction, uint32_t radius)
{
    neighbours_t *near = zone->neighbours;
    neighbours_refresh_living(near);
    near->found.count = near->called.count = 0;
    tree_reaching(near->living.table, (area_t){tree_layer(caller->instance, faction), radius, caller->position},
                  caller->position, &near->found);
    for (size_t i = 0; i < near->found.count; i++) {
        const view_t *view = &zone->views[near->found.at[i]];
        if (view->instance == caller->instance && view->faction == faction)
            *VEC_ADD(&near->called) = tables_entity(near->tables, near->found.at[i]);
    }
    return &near->called;
}
