/* Blocks of 64 bytes times a power of two, in a zone's arena, for lists and rare state. */
#ifndef ZONEWORKER_STATE_POOL_H
#define ZONEWORKER_STATE_POOL_H

#include "zoneworker/state/arena.h"
#include "zoneworker/state/entity.h"

/* A block_t has the size class in its top 5 bits, and its first line below them, so a pool holds at most 8 GB. */
enum { BLOCK_LINE_BITS = 27 };

static inline size_t block_offset(block_t block)
{
    return (size_t)(block & ((1U << BLOCK_LINE_BITS) - 1)) * LINE_BYTES;
}

static inline size_t block_bytes(block_t block)
{
    return (size_t)LINE_BYTES << (block >> BLOCK_LINE_BITS);
}

static inline const void *pool_read(const arena_t *arena, block_t block)
{
    return arena_read(arena, REGION_POOL, block_offset(block));
}

static inline void *pool_write(arena_t *arena, block_t block, size_t offset, size_t bytes)
{
    DEBUG_ASSERT(block && offset + bytes <= block_bytes(block));
    return arena_write(arena, REGION_POOL, block_offset(block) + offset, bytes);
}

/* Gives back memory that no block has used yet. */
void pool_open(arena_t *arena);

/* The contents are undefined. */
block_t pool_take(arena_t *arena, size_t bytes);
void pool_give(arena_t *arena, block_t block);

/* A block of at least `bytes` that starts with the first `used` bytes of `block`, which may be 0. */
block_t pool_extend(arena_t *arena, block_t block, size_t used, size_t bytes);

#endif
