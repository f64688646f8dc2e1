/* Blocks of 24 bytes times a power of two, in a zone's arena, for lists and rare state. So a party's haters fit in one
 * unit, and a threat list of five fills three cache lines. */
#ifndef ZONEWORKER_STATE_POOL_H
#define ZONEWORKER_STATE_POOL_H

#include "zoneworker/state/arena.h"
#include "zoneworker/state/entity.h"

/* A search may read a little beyond the last block. */
enum { POOL_UNIT_BYTES = 24, POOL_SLACK_BYTES = 32 };
#define POOL_BYTES_MAX (UINT64_C(8) << 30)

/* A block_t is twice its first unit, plus its length in units, which is thus its lowest bit. */
static inline size_t block_offset(block_t block)
{
    return (size_t)(block & (block - 1)) * (POOL_UNIT_BYTES / 2);
}

static inline size_t block_bytes(block_t block)
{
    return (size_t)(block & -block) * POOL_UNIT_BYTES;
}

static inline const void *pool_read(const arena_t *arena, block_t block)
{
    return arena_read(arena, REGION_POOL, block_offset(block));
}

STATIC_ALWAYS_INLINE void *pool_write(arena_t *arena, block_t block, size_t offset, size_t bytes)
{
    DEBUG_ASSERT(block && offset + bytes <= block_bytes(block));
    return arena_write(arena, REGION_POOL, block_offset(block) + offset, bytes);
}

static inline size_t pool_used_bytes(const arena_t *arena)
{
    return (size_t)arena->pool_units.used * POOL_UNIT_BYTES + POOL_SLACK_BYTES;
}

/* How much of its segment it needs. */
static inline size_t pool_end_bytes(const arena_t *arena)
{
    return (size_t)arena->pool_units.end * POOL_UNIT_BYTES + POOL_SLACK_BYTES;
}

/* The pool opens as if empty. Each block that a row owns must then be claimed, before any is taken. */
void pool_open(arena_t *arena);
void pool_claim(arena_t *arena, block_t block);

/* The contents are undefined. */
block_t pool_take(arena_t *arena, size_t bytes);
void pool_give(arena_t *arena, block_t block);
/* Until this, some of those given back count as used. */
void pool_release_spares(arena_t *arena);

/* A block of at least `bytes` that starts with the first `used` bytes of `block`, which may be 0. */
block_t pool_extend(arena_t *arena, block_t block, size_t used, size_t bytes);

/* Gives back the end of a block, and returns its start as a block of at least `bytes`. */
block_t pool_shorten(arena_t *arena, block_t block, size_t bytes);

/* Moves the block to the lowest place that it fits, if the undo log can spare the room, and returns where it is. */
block_t pool_lower(arena_t *arena, block_t block);

#endif
