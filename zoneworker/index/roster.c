#include "zoneworker/index/roster.h"

#include "zoneworker/index/tree_search.h"

void roster_open(roster_t *roster, const tables_t *tables)
{
    rowset_clear(&roster->players);
    rowset_clear(&roster->outside);
    tree_open(&roster->inside, tables, NULL);
}

void roster_fit(roster_t *roster, size_t rows)
{
    rowset_fit(&roster->players, rows);
    rowset_fit(&roster->outside, rows);
    tree_fit(&roster->inside, rows);
}

void roster_enter(roster_t *roster, const entity_t *entity)
{
    row_t row = entity_row(roster->inside.tables, entity);
    if (entity->flags & IS_PLAYER)
        rowset_add(&roster->players, row);
    if (entity->instance) {
        rowset_remove(&roster->outside, row);
        tree_put(&roster->inside, row,
                 &(member_t){.id = entity->id, .layer = tree_layer(entity->instance, 0), .slot = entity->slot});
    } else {
        rowset_add(&roster->outside, row);
        tree_remove(&roster->inside, row);
    }
}

void roster_leave(roster_t *roster, row_t row)
{
    rowset_remove(&roster->players, row);
    rowset_remove(&roster->outside, row);
    tree_remove(&roster->inside, row);
}

void roster_list_players(const roster_t *roster, rows_t *rows)
{
    rowset_list(&roster->players, rows);
}

void roster_list_instance(const roster_t *roster, uint64_t instance, rows_t *rows)
{
    if (!instance) {
        rowset_list(&roster->outside, rows);
        return;
    }
    slots_t slots = {0};
    tree_reaching(roster->inside.table, (area_t){.layer = tree_layer(instance, 0)}, (point_t){0}, &slots);
    rows->count = 0;
    for (size_t i = 0; i < slots.count; i++)
        *VEC_ADD(rows) = roster->inside.tables->row_of.at[slots.at[i]];
    VEC_FREE(&slots);
}
