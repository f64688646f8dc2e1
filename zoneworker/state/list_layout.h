/* How lists lie in their blocks. */
#ifndef ZONEWORKER_STATE_LIST_LAYOUT_H
#define ZONEWORKER_STATE_LIST_LAYOUT_H

#include "zoneworker/state/pool.h"

/* Room for 5 entries: most lists never grow. From this size on, a block starts a cache line. */
enum { FIRST_LIST_BYTES = 8 * POOL_UNIT_BYTES };

/* Then it is shortened at the tick's end. */
static inline bool list_is_mostly_empty(block_t block, size_t used_bytes)
{
    return block_bytes(block) > FIRST_LIST_BYTES && used_bytes <= block_bytes(block) / 8;
}

/* A threat list's slots come first, side by side for searching. */
static inline size_t hates_entries_offset(block_t block)
{
    return (block_bytes(block) / 8 + sizeof(entry_t) - 1) / sizeof(entry_t) * sizeof(entry_t);
}

#endif
