/* Every block that an entity owns. A block that this misses would be given out twice after a restart. */
#ifndef ZONEWORKER_STATE_BLOCKS_H
#define ZONEWORKER_STATE_BLOCKS_H

#include "zoneworker/state/tables.h"

/* Returns the block, or the one that it has moved the contents to. */
typedef block_t block_visitor_t(arena_t *arena, block_t block);

/* Shows each block to `visit`, and points the entity to those that have moved. That notes no change. */
void blocks_visit(tables_t *tables, const entity_t *entity, block_visitor_t *visit);

/* For a new worker: works out from the rows which of the pool is free, and gives back its unused end. */
void blocks_find(tables_t *tables);

#endif
