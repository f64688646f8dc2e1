#include "zoneworker/tables/neighbours.h"

#include "common/base/random.h"
#include "zoneworker/tables/geometry.h"
#include "zoneworker/tables/world.h"

#include <string.h>

static uint32_t cell_key(uint64_t instance, uint64_t cell_x, uint64_t cell_y, unsigned layer)
{
    uint64_t where = (instance * FACTIONS_MAX + layer) * UINT64_C(0x9e3779b97f4a7c15) + (instance >> 56);
    return (uint32_t)(random_mix(where + (cell_x << 32 | cell_y)) >> 32);
}

uint32_t neighbours_key(const neighbours_t *near, place_t place, unsigned layer)
{
    return cell_key(place.on[AXIS_INSTANCE], (uint32_t)place.on[AXIS_X] / near->cell,
                    (uint32_t)place.on[AXIS_Y] / near->cell, layer);
}

static uint32_t pack_key(uint64_t instance, uint64_t pack)
{
    return (uint32_t)(random_mix(random_mix(instance) + pack) >> 32);
}

static void open_grids(world_t *world)
{
    neighbours_t *near = &world->near;
    grid_open(&near->prey, &near->prey_of[world->zone], world->arena.supply);
    grid_open(&near->idle, NULL, world->arena.supply);
    grid_open(&near->packs, NULL, world->arena.supply);
}

static void close_grids(neighbours_t *near)
{
    grid_close(&near->prey);
    grid_close(&near->idle);
    grid_close(&near->packs);
}

void neighbours_open(world_t *world)
{
    const supply_t *supply = &world->arena.supply;
    for (unsigned zone = 0; zone < world->zones; zone++) {
        segment_info_t *segments = supply->control->zones[zone].segments;
        supply_attach(supply, &world->near.prey_of[zone], &segments[SEGMENT_PREY], zone == world->zone);
        supply_attach(supply, &world->near.moved_of[zone], &segments[SEGMENT_PREY_MOVED], zone == world->zone);
    }
    open_grids(world);
}

void neighbours_close(world_t *world)
{
    neighbours_t *near = &world->near;
    close_grids(near);
    for (unsigned zone = 0; zone < world->zones; zone++) {
        segment_detach(&near->prey_of[zone]);
        segment_detach(&near->moved_of[zone]);
    }
    VEC_FREE(&near->rows);
    VEC_FREE(&near->outlooks);
    VEC_FREE(&near->candidates);
    VEC_FREE(&near->spots);
}

static int by_size(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Cells suit the median template, so that one far-sighted tower does not make every search wide. */
static void measure_cells(neighbours_t *near, const settings_t *settings)
{
    VEC(uint32_t) sights = {0};
    uint32_t help_radius = 0;
    memset(near->hunted, 0, sizeof near->hunted);
    for (uint32_t i = 0; i < settings->template_count; i++) {
        const template_t *template = &settings->templates[i];
        help_radius = MAX(help_radius, template->player ? 0 : template->help_radius);
        if (!template_sight(template))
            continue;
        *VEC_ADD(&sights) = template_sight(template);
        for (size_t word = 0; word < COUNT_OF(near->hunted); word++)
            near->hunted[word] |= template->hostile_to[word];
    }
    near->hunting = sights.count > 0;
    near->helping = help_radius > 0;
    if (sights.count)
        qsort(sights.at, sights.count, sizeof *sights.at, by_size);
    near->cell = MAX(100, sights.count ? sights.at[sights.count / 2] : help_radius);
    near->calm_sight = 0;
    for (size_t i = 0; i < sights.count && sights.at[i] <= 3 * (uint64_t)near->cell; i++)
        near->calm_sight = sights.at[i];
    VEC_FREE(&sights);
}

void neighbours_reset(world_t *world)
{
    close_grids(&world->near);
    open_grids(world);
    measure_cells(&world->near, world->settings);
}

void neighbours_enter(world_t *world, const entity_t *entity)
{
    neighbours_t *near = &world->near;
    row_t row = entity_row(world, entity);
    uint64_t pack = entity_rare(world, entity)->pack;
    if (pack)
        grid_put(&near->packs, row, entity->slot, pack_key(entity->instance, pack), entity_place(entity));
    if (near->hunting)
        rowset_add(&near->stale_prey, row);
    if (near->hunting || near->helping)
        rowset_add(&near->stale_idle, row);
}

void neighbours_leave(world_t *world, const entity_t *entity)
{
    row_t row = entity_row(world, entity);
    grid_remove(&world->near.prey, row);
    grid_remove(&world->near.idle, row);
    grid_remove(&world->near.packs, row);
}

void neighbours_refresh_idle(world_t *world)
{
    neighbours_t *near = &world->near;
    rowset_drain(&near->stale_idle, &near->rows);
    for (size_t i = 0; i < near->rows.count; i++) {
        world_prefetch_row(world, &near->rows, i);
        row_t row = near->rows.at[i];
        const entity_t *entity = world_entity(world, row);
        bool hunts = template_sight(entity_template(world, entity)) > 0;
        if (!entity_is_idle_npc(entity) || !(hunts || near->helping)) {
            grid_remove(&near->idle, row);
            continue;
        }
        grid_put(&near->idle, row, entity->slot, neighbours_key(near, entity_place(entity), 0), entity_place(entity));
        if (hunts)
            rowset_add(&near->restless, row);
    }
}

void neighbours_collect(const neighbours_t *near, const grid_table_t *table, box_t area, unsigned layer, slots_t *slots)
{
    if (!table->members || !box_meets(&area, &table->box))
        return;
    uint32_t first[2];
    uint32_t last[2];
    for (unsigned axis = AXIS_X; axis <= AXIS_Y; axis++) {
        first[axis] = (uint32_t)MAX(area.min.on[axis], table->box.min.on[axis]) / near->cell;
        last[axis] = (uint32_t)MIN(area.max.on[axis], table->box.max.on[axis]) / near->cell;
    }
    if ((uint64_t)(last[0] - first[0] + 1) * (last[1] - first[1] + 1) > table->room) {
        for (row_t row = 0; row < table->room; row++) {
            if (table->nodes[row].slot)
                *VEC_ADD(slots) = table->nodes[row].slot;
        }
        return;
    }
    uint32_t keys[GRID_KEYS_MAX];
    size_t count = 0;
    for (uint32_t x = first[0]; x <= last[0]; x++) {
        for (uint32_t y = first[1]; y <= last[1]; y++) {
            keys[count++] = cell_key(area.min.on[AXIS_INSTANCE], x, y, layer);
            if (count == GRID_KEYS_MAX || (x == last[0] && y == last[1])) {
                grid_collect(table, keys, count, slots);
                count = 0;
            }
        }
    }
}

void neighbours_idle_near(world_t *world, const view_t *centre, uint32_t radius, rows_t *rows)
{
    neighbours_refresh_idle(world);
    place_t place = place_of(centre->position, centre->instance);
    slots_t *slots = &world->found;
    slots->count = rows->count = 0;
    neighbours_collect(&world->near, world->near.idle.table, box_widened((box_t){place, place}, radius), 0, slots);
    for (size_t i = 0; i < slots->count; i++) {
        const entity_t *entity = world_entity_in(world, slots->at[i]);
        if (entity->instance == centre->instance && within(entity->position, centre->position, radius))
            *VEC_ADD(rows) = entity_row(world, entity);
    }
}

void neighbours_pack(world_t *world, uint64_t instance, uint64_t pack, rows_t *rows)
{
    uint32_t key = pack_key(instance, pack);
    world->found.count = rows->count = 0;
    grid_collect(world->near.packs.table, &key, 1, &world->found);
    for (size_t i = 0; i < world->found.count; i++) {
        const entity_t *entity = world_entity_in(world, world->found.at[i]);
        if (entity->instance == instance && entity_rare(world, entity)->pack == pack)
            *VEC_ADD(rows) = entity_row(world, entity);
    }
}
