#include "zoneworker/state/pool.h"

#include <string.h>

static unsigned order_for(size_t bytes)
{
    unsigned order = 0;
    while ((size_t)POOL_UNIT_BYTES << order < bytes)
        order++;
    return order;
}

static block_t block_at(size_t first, unsigned order)
{
    return (block_t)(2 * first + ((size_t)1 << order));
}

static uint32_t first_unit(block_t block)
{
    return (block & (block - 1)) / 2;
}

static unsigned block_order(block_t block)
{
    return (unsigned)__builtin_ctz(block);
}

/* Block 0 is none, but may be read like any other, so the pool is never empty. */
void pool_open(arena_t *arena)
{
    arena_grow(arena, REGION_POOL, POOL_SLACK_BYTES);
}

void pool_claim(arena_t *arena, block_t block)
{
    buddy_claim(&arena->pool_units, first_unit(block), block_order(block));
}

/* The next is fetched meanwhile. */
static block_t take_spare(const arena_t *arena, spares_t *spares)
{
    block_t taken = spares->at[--spares->count];
    if (spares->count)
        prefetch(pool_read(arena, spares->at[spares->count - 1]));
    return taken;
}

block_t pool_take(arena_t *arena, size_t bytes)
{
    unsigned order = order_for(bytes);
    if (order < SPARE_ORDERS && arena->spares[order].count)
        return take_spare(arena, &arena->spares[order]);
    size_t first = buddy_best_fit(&arena->pool_units, order);
    size_t end = (first + ((size_t)1 << order)) * POOL_UNIT_BYTES + POOL_SLACK_BYTES;
    if (end > POOL_BYTES_MAX)
        zone_shm_starve(&arena->shm, (shortage_t){.of = SHORT_OF_POOL, .bytes = bytes});
    if (end > arena->regions[REGION_POOL].bytes)
        arena_grow(arena, REGION_POOL, end);
    pool_claim(arena, block_at(first, order));
    return block_at(first, order);
}

static void release(arena_t *arena, block_t block)
{
    buddy_release(&arena->pool_units, first_unit(block), block_order(block));
}

void pool_give(arena_t *arena, block_t block)
{
    if (!block)
        return;
    unsigned order = block_order(block);
    if (order < SPARE_ORDERS && arena->spares[order].count < SPARES_MAX)
        *VEC_ADD(&arena->spares[order]) = block;
    else
        release(arena, block);
}

void pool_release_spares(arena_t *arena)
{
    for (spares_t *spares = arena->spares; spares < arena->spares + SPARE_ORDERS; spares++) {
        while (spares->count)
            release(arena, spares->at[--spares->count]);
    }
}

block_t pool_extend(arena_t *arena, block_t block, size_t used, size_t bytes)
{
    if (block && block_bytes(block) >= bytes)
        return block;
    block_t larger = pool_take(arena, bytes);
    if (used)
        memcpy(pool_write(arena, larger, 0, used), pool_read(arena, block), used);
    pool_give(arena, block);
    return larger;
}

block_t pool_shorten(arena_t *arena, block_t block, size_t bytes)
{
    unsigned kept = order_for(bytes);
    for (unsigned order = block_order(block); order-- > kept;)
        pool_give(arena, block_at(first_unit(block) + (1U << order), order));
    return block_at(first_unit(block), kept);
}

block_t pool_lower(arena_t *arena, block_t block)
{
    size_t bytes = block_bytes(block);
    size_t first = buddy_lowest_fit(&arena->pool_units, block_order(block));
    size_t lines = bytes / LINE_BYTES + 3; /* with one at each end, and the one that names the block */
    if (first > first_unit(block) || !arena_can_spare_log(arena, lines))
        return block;
    block_t lower = block_at(first, block_order(block));
    pool_claim(arena, lower);
    memcpy(pool_write(arena, lower, 0, bytes), pool_read(arena, block), bytes);
    release(arena, block);
    return lower;
}
