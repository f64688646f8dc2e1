/* The loops that feed the rules. Their cost is cache misses, so each fetches, in steps, what later items will need. */
#ifndef ZONEWORKER_BATCHES_H
#define ZONEWORKER_BATCHES_H

#include "zoneworker/stirs.h"

void batch_commands(world_t *world, const command_t *commands, size_t count, unsigned group);
void batch_messages(world_t *world, const mailbag_t *inbox);
void batch_thoughts(world_t *world, const rows_t *rows);

/* Publishes these rows' views, and notes the hated ones that have changed. */
void batch_views(world_t *world, const rows_t *rows, stirs_t *stirs);

#endif
