/* Nearly all of a game's commands are plain: a move, or a damage or heal with a source, that has no option, names
 * nobody who spawns in this tick, and is not refused on its way. They come in no order that a processor could guess, so
 * they are routed a column at a time, with no branch on what each one is. */
#ifndef ZONEWORKER_STEP_PLAIN_H
#define ZONEWORKER_STEP_PLAIN_H

#include "common/shm/control.h"
#include "common/shm/input.h"

#include <endian.h>

enum { PLAIN_AT_ONCE = 2048 };

/* At most PLAIN_AT_ONCE rows of one batch. The arrays start at the first of them. */
typedef struct {
    const input_t *input;
    const input_batch_t *batch;
    uint32_t first, count, first_cause;
    const int32_t *ops, *xs, *ys;
    const uint64_t *ids, *other_ids;
    const int64_t *amounts;
    slot_t *slots, *others;
    const uint8_t *zone_of; /* if not NULL, each slot's is fetched */
} plain_rows_t;

/* From that cause on, as many of those before `end` as it can take. */
plain_rows_t plain_rows_from(const input_t *input, uint32_t cause, uint32_t end, slot_t *slots, slot_t *others);

/* Fills in the slots, with 0 for a command that is not plain, and counts the plain ones by group. It takes copies,
 * which the compiler then knows that its stores leave alone. */
void plain_resolve(plain_rows_t rows, directory_t directory, uint32_t counts[GROUP_COUNT]);

static inline unsigned plain_group(const plain_rows_t *rows, size_t i)
{
    return rows->ops[i] == OP_MOVE ? GROUP_ARRIVE : GROUP_ACT;
}

/* Field by field, since GCC would build a whole one in memory and stall on copying it. */
static inline void plain_write(const plain_rows_t *rows, size_t i, routed_command_t *command)
{
    command->cause = rows->first_cause + (uint32_t)i;
    command->slot = rows->slots[i];
    command->other = rows->others[i];
    command->replaced = command->options = 0;
    command->refused = command->option_count = 0;
    command->op = (uint8_t)rows->ops[i];
    uint64_t x = (uint32_t)rows->xs[i], y = (uint32_t)rows->ys[i];
    uint64_t place = BYTE_ORDER == LITTLE_ENDIAN ? x | y << 32 : y | x << 32;
    uint64_t if_move = -(uint64_t)(rows->ops[i] == OP_MOVE);
    command->amount = (int64_t)((place & if_move) | ((uint64_t)rows->amounts[i] & ~if_move));
}

#endif
