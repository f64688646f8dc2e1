/* The block holds as much of rare_t as reaches the last field that has been set. What lies beyond reads as 0. */
#include "zoneworker/state/rare.h"

#include "common/base/inline.h"
#include "common/base/unsigned.h"
#include "zoneworker/state/edit.h"
#include "zoneworker/state/tables.h"

static size_t held_bytes(const entity_t *entity)
{
    return entity->rare ? MIN(block_bytes(entity->rare), sizeof(rare_t)) : 0;
}

/* Fields are aligned, so none straddles a block's end. */
ALWAYS_INLINE uint64_t rare_get(const zone_t *zone, const entity_t *entity, size_t offset, size_t bytes)
{
    if (!entity->rare || offset >= block_bytes(entity->rare))
        return 0;
    return unsigned_load((const uint8_t *)pool_read(&const_tables_of(zone)->arena, entity->rare) + offset, bytes);
}

static void make_room(arena_t *arena, entity_t *entity, size_t bytes)
{
    size_t held = held_bytes(entity);
    if (bytes <= held)
        return;
    entity->rare = pool_extend(arena, entity->rare, held, bytes);
    size_t more = held_bytes(entity) - held;
    memset(pool_write(arena, entity->rare, held, more), 0, more);
}

/* A value outside its row's range would make a record that cannot be read back. */
__attribute__((unused)) static bool is_allowed(size_t offset, uint64_t value)
{
#define CHECK_VALUE(name, type, max, ...)                                                                              \
    if (offset == offsetof(rare_t, name))                                                                              \
        return (max) == COORDINATE ? llabs((int32_t)value) <= POSITION_MAX : value <= (uint64_t)(max);
    RARE_STATE(CHECK_VALUE, SKIP_ROW, SKIP_ROW)
    return true;
}

/* A negative value comes with its sign extended. */
STATIC_ALWAYS_INLINE bool would_change(const zone_t *zone, const entity_t *entity, size_t offset, size_t bytes,
                                       uint64_t value)
{
    DEBUG_ASSERT(is_allowed(offset, value));
    return rare_get(zone, entity, offset, bytes) != (value & UINT64_MAX >> (64 - 8 * bytes));
}

rare_t *rare_edit(zone_t *zone, const entity_t *entity, size_t offset, size_t end)
{
    arena_t *arena = &tables_of(zone)->arena;
    make_room(arena, entity_edit(zone, entity), end);
    return (rare_t *)((uint8_t *)pool_write(arena, entity->rare, offset, end - offset) - offset);
}

ALWAYS_INLINE void rare_set(zone_t *zone, const entity_t *entity, size_t offset, size_t bytes, uint64_t value)
{
    if (would_change(zone, entity, offset, bytes, value))
        unsigned_store((uint8_t *)rare_edit(zone, entity, offset, offset + bytes) + offset, bytes, value);
}

ALWAYS_INLINE void rare_set_quietly(zone_t *zone, const entity_t *entity, size_t offset, size_t bytes, uint64_t value)
{
    if (!would_change(zone, entity, offset, bytes, value))
        return;
    tables_t *tables = tables_of(zone);
    bool has_room = offset < held_bytes(entity);
    entity_t *edited = tables_write(tables, entity, has_room ? LINE_BYTES : sizeof *entity);
    if (!has_room)
        make_room(&tables->arena, edited, offset + bytes);
    unsigned_store(pool_write(&tables->arena, entity->rare, offset, bytes), bytes, value);
}

static block_t list_block(const zone_t *zone, const entity_t *entity, size_t offset)
{
    return (block_t)rare_get(zone, entity, offset + offsetof(rare_list_t, block), sizeof(block_t));
}

const void *rare_list_items(const zone_t *zone, const entity_t *entity, size_t offset)
{
    return pool_read(&const_tables_of(zone)->arena, list_block(zone, entity, offset));
}

void *rare_list_edit(zone_t *zone, const entity_t *entity, size_t offset, size_t first_byte, size_t bytes)
{
    entity_edit(zone, entity);
    return pool_write(&tables_of(zone)->arena, list_block(zone, entity, offset), first_byte, bytes);
}

void rare_list_resize(zone_t *zone, const entity_t *entity, size_t offset, size_t item_bytes, uint32_t count)
{
    arena_t *arena = &tables_of(zone)->arena;
    size_t count_offset = offset + offsetof(rare_list_t, count);
    uint64_t had = rare_get(zone, entity, count_offset, sizeof count);
    if (count == had)
        return;
    entity_edit(zone, entity); /* before any block is given back, in case a sweep still wants it */
    block_t block = list_block(zone, entity, offset);
    if (!count)
        pool_give(arena, block);
    block = count ? pool_extend(arena, block, had * item_bytes, count * item_bytes) : 0;
    rare_set_quietly(zone, entity, count_offset, sizeof count, count);
    rare_set_quietly(zone, entity, offset + offsetof(rare_list_t, block), sizeof block, block);
}

void rare_list_set(zone_t *zone, const entity_t *entity, size_t offset, size_t item_bytes, const void *items,
                   uint32_t count)
{
    rare_list_resize(zone, entity, offset, item_bytes, count);
    if (count)
        memcpy(rare_list_edit(zone, entity, offset, 0, count * item_bytes), items, count * item_bytes);
}

void rare_copy(const zone_t *zone, const entity_t *entity, rare_t *copy)
{
    memset(copy, 0, sizeof *copy);
    if (entity->rare)
        memcpy(copy, pool_read(&const_tables_of(zone)->arena, entity->rare), held_bytes(entity));
}

void rare_tidy(zone_t *zone, const entity_t *entity)
{
    static const uint8_t zeros[sizeof(rare_t)];
    tables_t *tables = tables_of(zone);
    if (!entity->rare || memcmp(pool_read(&tables->arena, entity->rare), zeros, held_bytes(entity)) != 0)
        return;
    entity_t *edited = tables_write(tables, entity, sizeof *entity);
    pool_give(&tables->arena, entity->rare);
    edited->rare = 0;
}

void rare_give_back(zone_t *zone, const entity_t *entity)
{
    arena_t *arena = &tables_of(zone)->arena;
#define GIVE_LIST(name, ...) pool_give(arena, RARE(zone, entity, name.block));
    RARE_STATE(SKIP_ROW, SKIP_ROW, GIVE_LIST)
    pool_give(arena, entity->rare);
}
