/* How an entity's lists are stored: whom it hates, who hates it, and who has hurt it. No rule lives here.
 * Each list's order follows from what has happened to it, and so is the same in any zone. */
#ifndef ZONEWORKER_TABLES_LISTS_H
#define ZONEWORKER_TABLES_LISTS_H

#include "zoneworker/tables/search.h"
#include "zoneworker/tables/world.h"

/* Good until the list gains or loses an entry. */
typedef struct {
    const slot_t *slots;
    const entry_t *entries;
    uint32_t count;
} hates_t;

/* A block starts with the slots, side by side for searching. The entries follow. */
static inline size_t hates_entries_offset(block_t block)
{
    return MAX(32, block_bytes(block) / 8);
}

static inline hates_t hates_of(const world_t *world, const entity_t *entity)
{
    const uint8_t *block = pool_read(&world->arena, entity->hates);
    return (hates_t){(const slot_t *)block, (const entry_t *)(block + hates_entries_offset(entity->hates)),
                     entity->hate_count};
}

/* The entry's index, or hate_count. */
static inline uint32_t hates_find(const world_t *world, const entity_t *entity, slot_t slot)
{
    return search_slots(pool_read(&world->arena, entity->hates), entity->hate_count, slot);
}

/* Wakes nobody. */
static inline entry_t *hates_edit(world_t *world, const entity_t *entity, uint32_t index)
{
    DEBUG_ASSERT(index < entity->hate_count);
    entity_preserve(world, entity);
    return pool_write(&world->arena, entity->hates, hates_entries_offset(entity->hates) + index * sizeof(entry_t),
                      sizeof(entry_t));
}

/* A new last entry, all zeros. Removing one puts the last in its place. */
entry_t *hates_add(world_t *world, const entity_t *entity, slot_t slot);
void hates_remove(world_t *world, const entity_t *entity, uint32_t index);

/* NULL for an entry without marks. */
static inline const marks_t *entry_marks(const world_t *world, const entry_t *entry)
{
    return entry->marks ? pool_read(&world->arena, entry->marks) : NULL;
}

marks_t *hates_edit_marks(world_t *world, const entity_t *entity, uint32_t index);
void hates_remove_marks(world_t *world, const entity_t *entity, uint32_t index);

static inline const slot_t *haters_of(const world_t *world, const entity_t *entity)
{
    return pool_read(&world->arena, entity->haters);
}

void haters_add(world_t *world, const entity_t *entity, slot_t slot);
void haters_remove(world_t *world, const entity_t *entity, slot_t slot); /* if it is there */
void haters_clear(world_t *world, const entity_t *entity);

static inline const credit_t *ledger_of(const world_t *world, const entity_t *entity)
{
    return pool_read(&world->arena, entity_rare(world, entity)->ledger);
}

/* Attackers beyond LEDGER_MAX are not recorded. */
void ledger_add(world_t *world, const entity_t *entity, uint64_t id, int64_t damage);
void ledger_clear(world_t *world, const entity_t *entity);

static inline const cooldown_t *cooldowns_of(const world_t *world, const entity_t *entity)
{
    return pool_read(&world->arena, entity_rare(world, entity)->cooldowns);
}

/* Replaces them all. */
void cooldowns_set(world_t *world, const entity_t *entity, const cooldown_t *cooldowns, uint32_t count);

/* For amounts that are never negative: the sum, kept from 0 to the greatest. */
static inline int64_t add_clamped(int64_t total, int64_t change)
{
    int64_t sum = 0;
    return __builtin_add_overflow(total, change, &sum) ? INT64_MAX : MAX(sum, 0);
}

#endif
