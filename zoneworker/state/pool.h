/* Blocks of 64 bytes times a power of two, in a zone's arena, for lists and rare state. */
#ifndef ZONEWORKER_STATE_POOL_H
#define ZONEWORKER_STATE_POOL_H

#include "zoneworker/state/arena.h"
#include "zoneworker/state/entity.h"

/* A block_t has the order (see buddy.h) in its top 5 bits, and its first line below them, so a pool holds at most 8 GB.
 */
enum { BLOCK_LINE_BITS = 27 };

static inline size_t block_offset(block_t block)
{
    return (size_t)(block & ((1U << BLOCK_LINE_BITS) - 1)) * LINE_BYTES;
}

static inline unsigned block_order(block_t block)
{
    return block >> BLOCK_LINE_BITS;
}

static inline size_t block_bytes(block_t block)
{
    return (size_t)LINE_BYTES << block_order(block);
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

static inline size_t pool_used_bytes(const arena_t *arena)
{
    return (size_t)arena->pool_lines.used * LINE_BYTES;
}

/* Where the last block ends. */
static inline size_t pool_end_bytes(const arena_t *arena)
{
    return (size_t)arena->pool_lines.end * LINE_BYTES;
}

/* The pool opens as if empty. Each block that a row owns must then be claimed, before any is taken. */
void pool_open(arena_t *arena);
void pool_claim(arena_t *arena, block_t block);

/* The contents are undefined. */
block_t pool_take(arena_t *arena, size_t bytes);
void pool_give(arena_t *arena, block_t block);

/* A block of at least `bytes` that starts with the first `used` bytes of `block`, which may be 0. */
block_t pool_extend(arena_t *arena, block_t block, size_t used, size_t bytes);

/* Gives back the end of a block, and returns its start as a block of at least `bytes`. */
block_t pool_shorten(arena_t *arena, block_t block, size_t bytes);

/* Moves the block to the lowest place that it fits, if the undo log can spare the room, and returns where it is. */
block_t pool_lower(arena_t *arena, block_t block);

#endif
