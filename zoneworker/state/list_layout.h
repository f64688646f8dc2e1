/* Where a threat list's entries lie in its block. The slots come first, side by side for searching. */
#ifndef ZONEWORKER_STATE_LIST_LAYOUT_H
#define ZONEWORKER_STATE_LIST_LAYOUT_H

#include "zoneworker/state/pool.h"

static inline size_t hates_entries_offset(block_t block)
{
    return (block_bytes(block) / 8 + sizeof(entry_t) - 1) / sizeof(entry_t) * sizeof(entry_t);
}

#endif
