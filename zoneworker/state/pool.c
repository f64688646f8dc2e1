#include "zoneworker/state/pool.h"

#include <string.h>

enum { SIZE_CLASSES = 31, HEADER_LINES = 2 };

/* At the start of the pool. A free block starts with the next of its size. */
typedef struct {
    uint32_t lines_used; /* after the header */
    block_t free[SIZE_CLASSES];
} pool_header_t;

_Static_assert(sizeof(pool_header_t) == (size_t)HEADER_LINES * LINE_BYTES, "blocks start after the header");

static pool_header_t *edit_header(arena_t *arena)
{
    return arena_write(arena, REGION_POOL, 0, sizeof(pool_header_t));
}

void pool_open(arena_t *arena)
{
    arena_grow(arena, REGION_POOL, sizeof(pool_header_t));
    const pool_header_t *header = arena_read(arena, REGION_POOL, 0);
    segment_shrink(&arena->regions[REGION_POOL], ((size_t)header->lines_used + HEADER_LINES) * LINE_BYTES);
}

block_t pool_take(arena_t *arena, size_t bytes)
{
    unsigned size_class = 0;
    while ((size_t)LINE_BYTES << size_class < bytes)
        size_class++;
    pool_header_t *header = edit_header(arena);
    block_t block = header->free[size_class];
    if (block) {
        header->free[size_class] = *(const block_t *)pool_read(arena, block);
        return block;
    }
    size_t first = (size_t)header->lines_used + HEADER_LINES;
    size_t end = first + ((size_t)1 << size_class);
    if (end >> BLOCK_LINE_BITS)
        zone_shm_starve(&arena->shm, (shortage_t){.of = SHORT_OF_POOL, .bytes = bytes});
    arena_grow(arena, REGION_POOL, end * LINE_BYTES);
    header->lines_used = (uint32_t)(end - HEADER_LINES);
    return (block_t)(size_class << BLOCK_LINE_BITS | first);
}

void pool_give(arena_t *arena, block_t block)
{
    if (!block)
        return;
    block_t *first_free = &edit_header(arena)->free[block >> BLOCK_LINE_BITS];
    *(block_t *)pool_write(arena, block, 0, sizeof(block_t)) = *first_free;
    *first_free = block;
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
