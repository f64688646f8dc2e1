#include "zoneworker/tables/lists.h"

#include <string.h>

/* Room for 7 entries and for 3: most lists never grow. */
enum { FIRST_NPC_BYTES = 256, FIRST_PLAYER_BYTES = 128 };

static size_t hates_room(block_t block)
{
    return block ? (block_bytes(block) - hates_entries_offset(block)) / sizeof(entry_t) : 0;
}

static void grow_hates(world_t *world, entity_t *entity)
{
    arena_t *arena = &world->arena;
    size_t first_bytes = entity->flags & IS_PLAYER ? FIRST_PLAYER_BYTES : FIRST_NPC_BYTES;
    block_t larger = pool_take(arena, entity->hates ? 2 * block_bytes(entity->hates) : first_bytes);
    hates_t hates = hates_of(world, entity);
    if (hates.count) {
        size_t bytes = hates.count * sizeof(entry_t);
        memcpy(pool_write(arena, larger, hates_entries_offset(larger), bytes), hates.entries, bytes);
        bytes = hates.count * sizeof(slot_t);
        memcpy(pool_write(arena, larger, 0, bytes), hates.slots, bytes);
    }
    pool_give(arena, entity->hates);
    entity->hates = larger;
}

static void set_slot(world_t *world, block_t block, uint32_t index, slot_t slot)
{
    *(slot_t *)pool_write(&world->arena, block, index * sizeof slot, sizeof slot) = slot;
}

entry_t *hates_add(world_t *world, const entity_t *entity, slot_t slot)
{
    entity_t *edited = entity_edit(world, entity);
    if (entity->hate_count == hates_room(entity->hates))
        grow_hates(world, edited);
    uint32_t index = edited->hate_count++;
    set_slot(world, entity->hates, index, slot);
    return memset(hates_edit(world, entity, index), 0, sizeof(entry_t));
}

void hates_remove(world_t *world, const entity_t *entity, uint32_t index)
{
    entity_t *edited = entity_edit(world, entity);
    hates_t hates = hates_of(world, entity);
    uint32_t last = hates.count - 1;
    pool_give(&world->arena, hates.entries[index].marks);
    if (index != last) {
        set_slot(world, entity->hates, index, hates.slots[last]);
        *hates_edit(world, entity, index) = hates.entries[last];
    }
    if (--edited->hate_count)
        return;
    pool_give(&world->arena, entity->hates);
    edited->hates = 0;
    rowset_add(&world->emptied, entity_row(world, entity));
}

marks_t *hates_edit_marks(world_t *world, const entity_t *entity, uint32_t index)
{
    entry_t *entry = hates_edit(world, entity, index);
    if (entry->marks)
        return pool_write(&world->arena, entry->marks, 0, sizeof(marks_t));
    entry->marks = pool_take(&world->arena, sizeof(marks_t));
    return memset(pool_write(&world->arena, entry->marks, 0, sizeof(marks_t)), 0, sizeof(marks_t));
}

void hates_remove_marks(world_t *world, const entity_t *entity, uint32_t index)
{
    entry_t *entry = hates_edit(world, entity, index);
    pool_give(&world->arena, entry->marks);
    entry->marks = 0;
}

void haters_add(world_t *world, const entity_t *entity, slot_t slot)
{
    entity_t *edited = entity_edit(world, entity);
    size_t used = entity->hater_count * sizeof slot;
    edited->haters = pool_extend(&world->arena, entity->haters, used, used + sizeof slot);
    set_slot(world, entity->haters, edited->hater_count++, slot);
}

void haters_remove(world_t *world, const entity_t *entity, slot_t slot)
{
    const slot_t *haters = haters_of(world, entity);
    uint32_t index = search_slots(haters, entity->hater_count, slot);
    if (index == entity->hater_count)
        return;
    uint32_t last = --entity_edit(world, entity)->hater_count;
    if (last)
        set_slot(world, entity->haters, index, haters[last]);
    else
        haters_clear(world, entity);
}

void haters_clear(world_t *world, const entity_t *entity)
{
    entity_t *edited = entity_edit(world, entity);
    pool_give(&world->arena, entity->haters);
    edited->haters = 0;
    edited->hater_count = 0;
}

void ledger_add(world_t *world, const entity_t *entity, uint64_t id, int64_t damage)
{
    rare_t *rare = entity_edit_rare(world, entity);
    const credit_t *ledger = ledger_of(world, entity);
    uint32_t at = 0;
    for (uint32_t high = rare->ledger_count; at < high;) {
        uint32_t middle = (at + high) / 2;
        if (ledger[middle].id < id)
            at = middle + 1;
        else
            high = middle;
    }
    if (at < rare->ledger_count && ledger[at].id == id) {
        credit_t *credit = pool_write(&world->arena, rare->ledger, at * sizeof *credit, sizeof *credit);
        credit->damage = add_clamped(credit->damage, damage);
        return;
    }
    if (rare->ledger_count == LEDGER_MAX)
        return;
    size_t used = rare->ledger_count++ * sizeof *ledger;
    size_t later = used - at * sizeof *ledger;
    rare->ledger = pool_extend(&world->arena, rare->ledger, used, used + sizeof *ledger);
    credit_t *credit = pool_write(&world->arena, rare->ledger, at * sizeof *credit, later + sizeof *credit);
    memmove(credit + 1, credit, later);
    *credit = (credit_t){id, damage};
}

void ledger_clear(world_t *world, const entity_t *entity)
{
    if (!entity_rare(world, entity)->ledger)
        return;
    rare_t *rare = entity_edit_rare(world, entity);
    pool_give(&world->arena, rare->ledger);
    rare->ledger = 0;
    rare->ledger_count = 0;
}

void cooldowns_set(world_t *world, const entity_t *entity, const cooldown_t *cooldowns, uint32_t count)
{
    rare_t *rare = entity_edit_rare(world, entity);
    size_t bytes = count * sizeof *cooldowns;
    rare->cooldown_count = count;
    if (!count) {
        pool_give(&world->arena, rare->cooldowns);
        rare->cooldowns = 0;
        return;
    }
    rare->cooldowns = pool_extend(&world->arena, rare->cooldowns, 0, bytes);
    memcpy(pool_write(&world->arena, rare->cooldowns, 0, bytes), cooldowns, bytes);
}
