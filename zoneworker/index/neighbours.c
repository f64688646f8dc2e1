#include "zoneworker/index/neighbours.h"

#include "common/base/random.h"
#include "zoneworker/state/rare.h"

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

uint32_t neighbours_pack_key(uint64_t instance, uint64_t pack)
{
    return (uint32_t)(random_mix(random_mix(instance) + pack) >> 32);
}

static void open_grids(neighbours_t *near)
{
    grid_open(&near->prey, &near->prey_of[near->tables->number], near->tables->arena.shm);
    grid_open(&near->idle, NULL, near->tables->arena.shm);
    grid_open(&near->packs, NULL, near->tables->arena.shm);
}

static void close_grids(neighbours_t *near)
{
    grid_close(&near->prey);
    grid_close(&near->idle);
    grid_close(&near->packs);
}

void neighbours_open(neighbours_t *near, tables_t *tables)
{
    *near = (neighbours_t){.tables = tables};
    const zone_shm_t *shm = &near->tables->arena.shm;
    for (unsigned zone = 0; zone < near->tables->zones; zone++) {
        segment_info_t *segments = shm->control->zones[zone].segments;
        zone_shm_attach(shm, &near->prey_of[zone], &segments[SEGMENT_PREY], zone == near->tables->number);
        zone_shm_attach(shm, &near->moved_of[zone], &segments[SEGMENT_PREY_MOVED], zone == near->tables->number);
    }
    open_grids(near);
}

void neighbours_fit(neighbours_t *near, size_t rows)
{
    rowset_fit(&near->stale_prey, rows);
    rowset_fit(&near->restless, rows);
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

void neighbours_reset(neighbours_t *near)
{
    close_grids(near);
    open_grids(near);
    measure_cells(near, near->tables->zone.settings);
    near->tables->changes.notes_npcs = near->hunting || near->helping;
}

void neighbours_enter(neighbours_t *near, const entity_t *entity)
{
    row_t row = entity_row(near->tables, entity);
    uint64_t pack = RARE(&near->tables->zone, entity, pack);
    if (pack)
        grid_put(&near->packs, row, entity->slot, neighbours_pack_key(entity->instance, pack), entity_place(entity));
    if (near->hunting)
        rowset_add(&near->stale_prey, row);
    if (near->hunting || near->helping)
        rowset_add(&near->tables->changes.npcs, row);
}

void neighbours_leave(neighbours_t *near, const entity_t *entity)
{
    row_t row = entity_row(near->tables, entity);
    grid_remove(&near->prey, row);
    grid_remove(&near->idle, row);
    grid_remove(&near->packs, row);
    rowset_remove(&near->stale_prey, row);
    rowset_remove(&near->restless, row);
}

void neighbours_refresh_idle(neighbours_t *near)
{
    rowset_drain(&near->tables->changes.npcs, &near->rows);
    for (size_t i = 0; i < near->rows.count; i++) {
        tables_prefetch_row(near->tables, &near->rows, i);
        row_t row = near->rows.at[i];
        const entity_t *entity = tables_row(near->tables, row);
        bool hunts = template_sight(entity_template(&near->tables->zone, entity)) > 0;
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

outlook_t outlook_of(const neighbours_t *near, const entity_t *hunter)
{
    place_t place = entity_place(hunter);
    return (outlook_t){hunter->instance, (uint32_t)place.on[AXIS_X] / near->cell,
                       (uint32_t)place.on[AXIS_Y] / near->cell, hunter->template, entity_row(near->tables, hunter)};
}

int outlook_compare(const void *first, const void *second)
{
    const outlook_t *a = first;
    const outlook_t *b = second;
    RETURN_IF_DIFFERENT(a->instance, b->instance);
    RETURN_IF_DIFFERENT(a->cell_x, b->cell_x);
    RETURN_IF_DIFFERENT(a->cell_y, b->cell_y);
    RETURN_IF_DIFFERENT(a->template, b->template);
    return 0;
}
