#include "zoneworker/state/tables.h"

#define ROWSETS_OF(changes)                                                                                            \
    {                                                                                                                  \
        &(changes)->touched, &(changes)->unpublished, &(changes)->emptied, &(changes)->awake, &(changes)->npcs         \
    }

void tables_fit_rows(tables_t *tables)
{
    tables->row_room = tables->arena.regions[REGION_ROWS].bytes / sizeof(entity_t);
    rowset_t *sets[] = ROWSETS_OF(&tables->changes);
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        rowset_fit(sets[i], tables->row_room);
    VEC_FIT_ZEROED(&tables->changes.left_lists, tables->row_room);
}

static void count(tables_t *tables, const entity_t *entity, int change)
{
    rowset_put(&tables->here, entity->slot, change > 0);
    tables->entity_count += (uint64_t)change;
    tables->in_combat_count += entity->flags & IS_IN_COMBAT ? (uint64_t)change : 0;
    tables->fighting_count += entity->state == STATE_COMBAT ? (uint64_t)change : 0;
}

void tables_follow(tables_t *tables)
{
    arena_t *arena = &tables->arena;
    const control_block_t *control = arena->shm.control;
    segment_t *segments[] = {&tables->settings_segment, &tables->directory_segment, &tables->zone_of_segment,
                             &tables->rare_views};
    for (size_t i = 0; i < COUNT_OF(segments); i++) {
        zone_shm_follow(&arena->shm, segments[i]);
        segment_drop_retired(segments[i]);
    }
    arena_follow(arena, REGION_VIEWS);
    segment_drop_retired(&arena->regions[REGION_VIEWS]);
    tables->zone.settings = (const settings_t *)tables->settings_segment.at;
    tables->zone.views = (const view_t *)arena->regions[REGION_VIEWS].at;
    tables->zone.slot_count = control->slot_count;
    tables->zone_of = tables->zone_of_segment.at;
    tables->directory = (directory_t){(directory_entry_t *)tables->directory_segment.at, control->directory_size};
    VEC_SHRINK(&tables->row_of, arena->regions[REGION_VIEWS].bytes / sizeof(view_t));
    VEC_FIT_ZEROED(&tables->row_of, control->slot_count);
    rowset_fit(&tables->here, control->slot_count);
}

static void find_rows(tables_t *tables)
{
    segment_t *rows = &tables->arena.regions[REGION_ROWS];
    tables->row_count = (row_t)(rows->bytes / sizeof(entity_t));
    while (tables->row_count && !tables_row(tables, tables->row_count - 1)->id)
        tables->row_count--;
    segment_shrink(rows, tables->row_count * sizeof(entity_t));
    tables_fit_rows(tables);
    for (row_t row = tables->row_count; row-- > 0;) {
        const entity_t *entity = tables_row(tables, row);
        zone_shm_heartbeat(&tables->arena.shm);
        if (!entity->id) {
            freeset_add(&tables->free_rows, row);
            continue;
        }
        tables->row_of.at[entity->slot] = row;
        count(tables, entity, 1);
    }
}

void tables_open(tables_t *tables, zone_shm_t shm, unsigned number)
{
    *tables = (tables_t){.number = number, .zones = shm.control->workers};
    arena_open(&tables->arena, shm);
    pool_open(&tables->arena);
    segment_attach(&tables->settings_segment, &shm.control->segments[SEGMENT_SETTINGS], false);
    segment_attach(&tables->directory_segment, &shm.control->segments[SEGMENT_DIRECTORY], false);
    segment_attach(&tables->zone_of_segment, &shm.control->segments[SEGMENT_ZONE_OF], false);
    segment_attach(&tables->rare_views, &shm.control->segments[SEGMENT_RARE_VIEWS], true);
    tables_follow(tables);
    find_rows(tables);
}

static row_t take_row(tables_t *tables)
{
    if (tables->free_rows.count)
        return freeset_take_lowest(&tables->free_rows);
    if (tables->row_count == tables->row_room) {
        arena_grow(&tables->arena, REGION_ROWS, (tables->row_room + 1) * sizeof(entity_t));
        tables_fit_rows(tables);
    }
    return tables->row_count++;
}

const entity_t *tables_add(tables_t *tables, const entity_t *entity)
{
    row_t row = take_row(tables);
    entity_t *added = tables_write(tables, tables_row(tables, row), sizeof *added);
    *added = *entity;
    tables->row_of.at[entity->slot] = row;
    count(tables, added, 1);
    return added;
}

void tables_remove(tables_t *tables, const entity_t *entity)
{
    row_t row = entity_row(tables, entity);
    entity_t *removed = tables_write(tables, entity, sizeof *entity);
    rowset_t *sets[] = ROWSETS_OF(&tables->changes);
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        rowset_remove(sets[i], row);
    count(tables, entity, -1);
    *removed = (entity_t){0};
    freeset_add(&tables->free_rows, row);
}

const entity_t *tables_move(tables_t *tables, const entity_t *entity)
{
    const entity_t *moved = tables_add(tables, entity);
    rowset_t *sets[] = ROWSETS_OF(&tables->changes);
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        if (rowset_has(sets[i], entity_row(tables, entity)))
            rowset_add(sets[i], entity_row(tables, moved));
    }
    tables_remove(tables, entity);
    rowset_put(&tables->here, moved->slot, true);
    return moved;
}
