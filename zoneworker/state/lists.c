#include "zoneworker/state/lists.h"

#include "common/base/inline.h"
#include "zoneworker/state/edit.h"
#include "zoneworker/state/list_layout.h"
#include "zoneworker/state/slot_search.h"
#include "zoneworker/state/tables.h"

ALWAYS_INLINE hates_t hates_of(const zone_t *zone, const entity_t *entity)
{
    const uint8_t *block = pool_read(&const_tables_of(zone)->arena, entity->hates);
    return (hates_t){(const slot_t *)block, (const entry_t *)(block + hates_entries_offset(entity->hates)),
                     entity->hate_count};
}

ALWAYS_INLINE uint32_t hates_find(const zone_t *zone, const entity_t *entity, slot_t slot)
{
    return search_slots(pool_read(&const_tables_of(zone)->arena, entity->hates), entity->hate_count, slot);
}

/* An entry never straddles two lines, so naming its first byte logs all of it. */
ALWAYS_INLINE entry_t *hates_edit(zone_t *zone, const entity_t *entity, uint32_t index)
{
    _Static_assert(sizeof(entry_t) == 32, "entries start at multiples of their size");
    DEBUG_ASSERT(index < entity->hate_count);
    tables_preserve(tables_of(zone), entity);
    return pool_write(&tables_of(zone)->arena, entity->hates,
                      hates_entries_offset(entity->hates) + index * sizeof(entry_t), 1);
}

static size_t hates_room(block_t block)
{
    return block ? (block_bytes(block) - hates_entries_offset(block)) / sizeof(entry_t) : 0;
}

static void grow_hates(zone_t *zone, entity_t *entity)
{
    arena_t *arena = &tables_of(zone)->arena;
    block_t larger = pool_take(arena, entity->hates ? 2 * block_bytes(entity->hates) : FIRST_LIST_BYTES);
    hates_t hates = hates_of(zone, entity);
    if (hates.count) {
        size_t bytes = hates.count * sizeof(entry_t);
        memcpy(pool_write(arena, larger, hates_entries_offset(larger), bytes), hates.entries, bytes);
        bytes = hates.count * sizeof(slot_t);
        memcpy(pool_write(arena, larger, 0, bytes), hates.slots, bytes);
    }
    pool_give(arena, entity->hates);
    entity->hates = larger;
}

STATIC_ALWAYS_INLINE void set_slot(zone_t *zone, block_t block, uint32_t index, slot_t slot)
{
    *(slot_t *)pool_write(&tables_of(zone)->arena, block, index * sizeof slot, sizeof slot) = slot;
}

entry_t *hates_add(zone_t *zone, const entity_t *entity, slot_t slot)
{
    entity_t *edited = entity_edit_list(zone, entity, !entity->hate_count);
    if (entity->hate_count == hates_room(entity->hates))
        grow_hates(zone, edited);
    uint32_t index = edited->hate_count++;
    set_slot(zone, entity->hates, index, slot);
    return memset(hates_edit(zone, entity, index), 0, sizeof(entry_t));
}

void hates_remove(zone_t *zone, const entity_t *entity, uint32_t index)
{
    hates_t hates = hates_of(zone, entity);
    uint32_t last = hates.count - 1;
    entity_t *edited =
        entity_edit_list(zone, entity, !last || list_is_mostly_empty(entity->hates, last * sizeof(entry_t)));
    if (hates.entries[index].marks)
        pool_give(&tables_of(zone)->arena, hates.entries[index].marks);
    if (index != last) {
        set_slot(zone, entity->hates, index, hates.slots[last]);
        *hates_edit(zone, entity, index) = hates.entries[last];
    }
    if (--edited->hate_count)
        return;
    pool_give(&tables_of(zone)->arena, entity->hates);
    edited->hates = 0;
    rowset_add(&tables_of(zone)->changes.emptied, entity_row(tables_of(zone), entity));
}

ALWAYS_INLINE const marks_t *entry_marks(const zone_t *zone, const entry_t *entry)
{
    return entry->marks ? pool_read(&const_tables_of(zone)->arena, entry->marks) : NULL;
}

marks_t *hates_edit_marks(zone_t *zone, const entity_t *entity, uint32_t index)
{
    entry_t *entry = hates_edit(zone, entity, index);
    if (entry->marks)
        return pool_write(&tables_of(zone)->arena, entry->marks, 0, sizeof(marks_t));
    entry->marks = pool_take(&tables_of(zone)->arena, sizeof(marks_t));
    return memset(pool_write(&tables_of(zone)->arena, entry->marks, 0, sizeof(marks_t)), 0, sizeof(marks_t));
}

void hates_remove_marks(zone_t *zone, const entity_t *entity, uint32_t index)
{
    entry_t *entry = hates_edit(zone, entity, index);
    pool_give(&tables_of(zone)->arena, entry->marks);
    entry->marks = 0;
}

/* In place, so that it needs no memory. */
static void shorten_hates(zone_t *zone, const entity_t *entity)
{
    arena_t *arena = &tables_of(zone)->arena;
    entity_t *edited = tables_write(tables_of(zone), entity, LINE_BYTES);
    hates_t hates = hates_of(zone, entity);
    size_t bytes = hates.count * sizeof(entry_t);
    edited->hates = pool_shorten(arena, entity->hates, MAX(2 * bytes, FIRST_LIST_BYTES));
    memmove(pool_write(arena, entity->hates, hates_entries_offset(entity->hates), bytes), hates.entries, bytes);
}

static void shorten_haters(zone_t *zone, const entity_t *entity)
{
    entity_t *edited = tables_write(tables_of(zone), entity, LINE_BYTES);
    edited->haters = pool_shorten(&tables_of(zone)->arena, entity->haters, 2 * sizeof(slot_t) * entity->hater_count);
}

ALWAYS_INLINE void lists_tidy(zone_t *zone, const entity_t *entity)
{
    if (list_is_mostly_empty(entity->hates, entity->hate_count * sizeof(entry_t)))
        shorten_hates(zone, entity);
    if (list_is_mostly_empty(entity->haters, entity->hater_count * sizeof(slot_t)))
        shorten_haters(zone, entity);
}

void lists_give_back(zone_t *zone, const entity_t *entity)
{
    arena_t *arena = &tables_of(zone)->arena;
    hates_t hates = hates_of(zone, entity);
    for (uint32_t i = 0; i < hates.count; i++)
        pool_give(arena, hates.entries[i].marks);
    pool_give(arena, entity->hates);
    pool_give(arena, entity->haters);
}
