/* A world's spawn table as batches of commands: those of its first tick, and later changes. Their number is 0. */
#ifndef COORDINATOR_SPAWN_TABLE_H
#define COORDINATOR_SPAWN_TABLE_H

#include "common/base/vec.h"
#include "common/files/worldfile.h"
#include "coordinator/world/spawn_rows.h"

_Static_assert(SPAWN_TABLE_ROWS_MAX + QUEUE_COMMANDS_MAX <= TICK_COMMANDS_MAX, "a tick holds it and a full queue");

/* A zeroed one is empty. */
typedef VEC(tick_batch_t) spawn_table_t;

spawn_table_t spawn_table_pack(const worldfile_t *world);
void spawn_table_free(spawn_table_t *table);

/* A command for each of these changes, at most 32,768, as an item for a spawn_table_t. */
tick_batch_t spawn_table_pack_changes(const spawn_sheet_t *sheet, const uint32_t *numbers, size_t count);

/* Given the first tick's input, which starts with the table's batches: false, having logged why, if any was refused
 * whole. */
bool spawn_table_check(const spawn_table_t *table, const tick_input_t *input, const tick_outcome_t *outcome);

#endif
