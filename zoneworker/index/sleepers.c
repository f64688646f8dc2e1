#include "zoneworker/index/sleepers.h"

#include "common/base/geometry.h"
#include "common/base/random.h"

void sleepers_reset(sleepers_t *sleepers, tables_t *tables)
{
    grid_close(&sleepers->grid);
    grid_open(&sleepers->grid, NULL, tables->arena.shm);
    VEC_FREE(&sleepers->beds);
    sleepers->tables = tables;
}

/* A cell's side is wake_radius, so three by three of them cover a search. */
static uint32_t key_of(const sleepers_t *sleepers, place_t place, int east, int north)
{
    uint32_t side = MAX(sleepers->tables->zone.settings->wake_radius, 100);
    uint32_t x = (uint32_t)place.on[AXIS_X] / side + (uint32_t)east;
    uint32_t y = (uint32_t)place.on[AXIS_Y] / side + (uint32_t)north;
    return (uint32_t)random_mix(random_mix(place.on[AXIS_INSTANCE]) + ((uint64_t)x << 32 | y));
}

void sleepers_put(sleepers_t *sleepers, const entity_t *entity)
{
    row_t row = entity_row(sleepers->tables, entity);
    VEC_FIT_ZEROED(&sleepers->beds, sleepers->tables->row_room);
    sleepers->beds.at[row] = (bed_t){entity->position, entity->instance};
    grid_put(&sleepers->grid, row, entity->slot, key_of(sleepers, entity_place(entity), 0, 0), entity_place(entity));
}

const entities_t *sleepers_near(sleepers_t *sleepers, const view_t *player)
{
    const tables_t *tables = sleepers->tables;
    uint32_t keys[9];
    for (int i = 0; i < 9; i++)
        keys[i] = key_of(sleepers, place_of(player->position, player->instance), i % 3 - 1, i / 3 - 1);
    sleepers->found.count = sleepers->near.count = 0;
    grid_collect(sleepers->grid.table, keys, COUNT_OF(keys), &sleepers->found);
    for (size_t i = 0; i < sleepers->found.count; i++) {
        row_t row = tables->row_of.at[sleepers->found.at[i]];
        const bed_t *bed = &sleepers->beds.at[row];
        if (bed->instance == player->instance &&
            within(bed->position, player->position, tables->zone.settings->wake_radius))
            *VEC_ADD(&sleepers->near) = tables_row(tables, row);
    }
    return &sleepers->near;
}
