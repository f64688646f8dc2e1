/* The loops that feed the rules. Their cost is cache misses, so each fetches, in steps, what later items will need. */
#ifndef ZONEWORKER_BATCHES_H
#define ZONEWORKER_BATCHES_H

#include "zoneworker/tables/world.h"

void batch_commands(world_t *world, const command_t *commands, size_t count, unsigned group);
void batch_messages(world_t *world, const mailbag_t *inbox);
void batch_thoughts(world_t *world, const rows_t *rows);

#endif
