#include "zoneworker/state/haters.h"

#include "common/base/inline.h"
#include "zoneworker/state/edit.h"
#include "zoneworker/state/list_layout.h"
#include "zoneworker/state/slot_search.h"
#include "zoneworker/state/tables.h"

/* Up to here, a search is as quick as a hint. */
enum { SHORT_LIST_MAX = 512 };

ALWAYS_INLINE const slot_t *haters_of(const zone_t *zone, const entity_t *entity)
{
    return pool_read(&const_tables_of(zone)->arena, entity->haters);
}

static void haters_clear(zone_t *zone, const entity_t *entity)
{
    entity_t *edited = entity_edit(zone, entity);
    pool_give(&tables_of(zone)->arena, entity->haters);
    edited->haters = 0;
    edited->hater_count = 0;
}

static inline void set_hater(zone_t *zone, const entity_t *entity, uint32_t index, slot_t slot)
{
    tables_t *tables = tables_of(zone);
    *(slot_t *)pool_write(&tables->arena, entity->haters, index * sizeof slot, sizeof slot) = slot;
    if (entity->hater_count > SHORT_LIST_MAX)
        hater_hints_note(&tables->hater_hints, entity->slot, slot, index);
}

void haters_add(zone_t *zone, const entity_t *entity, slot_t slot)
{
    entity_t *edited = entity_edit_list(zone, entity, !entity->hater_count);
    size_t used = entity->hater_count * sizeof slot;
    edited->haters = pool_extend(&tables_of(zone)->arena, entity->haters, used, used + sizeof slot);
    set_hater(zone, entity, edited->hater_count++, slot);
}

void haters_remove(zone_t *zone, const entity_t *entity, slot_t slot)
{
    const slot_t *haters = haters_of(zone, entity);
    uint32_t index =
        entity->hater_count <= SHORT_LIST_MAX
            ? search_slots(haters, entity->hater_count, slot)
            : hater_hints_find(&tables_of(zone)->hater_hints, entity->slot, haters, entity->hater_count, slot);
    if (index == entity->hater_count)
        return;
    uint32_t last = entity->hater_count - 1;
    entity_edit_list(zone, entity, list_is_mostly_empty(entity->haters, last * sizeof slot))->hater_count = last;
    if (last)
        set_hater(zone, entity, index, haters[last]);
    else
        haters_clear(zone, entity);
}

void haters_leave(zone_t *zone, const entity_t *entity, reason_t reason)
{
    changes_t *changes = &tables_of(zone)->changes;
    row_t row = entity_row(tables_of(zone), entity);
    haters_clear(zone, entity);
    changes->left_lists.at[row] = (uint8_t)reason;
    *VEC_ADD(&changes->left_lists_rows) = row;
}

reason_t haters_left_for(const zone_t *zone, const entity_t *entity)
{
    const tables_t *tables = const_tables_of(zone);
    return tables->changes.left_lists.at[entity_row(tables, entity)];
}
