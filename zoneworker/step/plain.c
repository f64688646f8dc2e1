#include "zoneworker/step/plain.h"

#include "common/base/inline.h"

#include <string.h>

static const void *column_from(const input_t *input, uint64_t column, size_t skipped_bytes)
{
    static uint64_t zeros[DIRECTORY_AT_ONCE];
    return column ? input_at(input, column + skipped_bytes) : zeros;
}

ALWAYS_INLINE plain_rows_t plain_rows_from(const input_t *input, uint32_t cause, uint32_t end, slot_t *slots,
                                           slot_t *others)
{
    const input_batch_t *batch = input_batch_of(input, cause);
    uint32_t first = cause - batch->first_cause;
    return (plain_rows_t){
        .input = input,
        .batch = batch,
        .first = first,
        .count = MIN(MIN(end - cause, batch->count - first), DIRECTORY_AT_ONCE),
        .first_cause = cause,
        .ops = column_from(input, batch->op, first * sizeof(int32_t)),
        .xs = column_from(input, batch->x, first * sizeof(int32_t)),
        .ys = column_from(input, batch->y, first * sizeof(int32_t)),
        .ids = column_from(input, batch->id, first * sizeof(int64_t)),
        .other_ids = column_from(input, batch->other, first * sizeof(int64_t)),
        .amounts = column_from(input, batch->amount, first * sizeof(int64_t)),
        .slots = slots,
        .others = others,
    };
}

/* `picked` are the rows that have this op, which is a constant. */
STATIC_ALWAYS_INLINE void resolve_op(const plain_rows_t *rows, const directory_t *directory, op_t op,
                                     const uint16_t *picked, size_t count)
{
    if (!rows->input->accepted.by_op[op])
        return;
    directory_find_settled(directory, rows->ids, picked, count, rows->slots);
    if (op != OP_MOVE)
        directory_find_settled(directory, rows->other_ids, picked, count, rows->others);
    for (const uint16_t *row = picked; row < picked + count; row++) {
        arguments_t arguments;
        arguments.given = 0;
        arguments.value[FIELD_ID] = (int64_t)rows->ids[*row];
        arguments.value[FIELD_OTHER] = (int64_t)rows->other_ids[*row];
        arguments.value[FIELD_AMOUNT] = rows->amounts[*row];
        arguments.value[FIELD_X] = rows->xs[*row];
        arguments.value[FIELD_Y] = rows->ys[*row];
        if (command_check_known(op, &arguments) || (op != OP_MOVE && !rows->others[*row]))
            rows->slots[*row] = 0;
    }
}

void plain_resolve(const plain_rows_t *rows, const directory_t *directory)
{
    const input_batch_t *batch = rows->batch;
    const int32_t *ops = rows->ops;
    uint16_t moves[DIRECTORY_AT_ONCE], damages[DIRECTORY_AT_ONCE], heals[DIRECTORY_AT_ONCE];
    size_t move_count = 0, damage_count = 0, heal_count = 0;
    for (size_t i = 0, count = rows->count; i < count; i++) {
        moves[move_count] = damages[damage_count] = heals[heal_count] = (uint16_t)i;
        move_count += ops[i] == OP_MOVE;
        damage_count += ops[i] == OP_DAMAGE;
        heal_count += ops[i] == OP_HEAL;
    }
    memset(rows->slots, 0, rows->count * sizeof *rows->slots);
    memset(rows->others, 0, rows->count * sizeof *rows->others);
    resolve_op(rows, directory, OP_MOVE, moves, move_count);
    resolve_op(rows, directory, OP_DAMAGE, damages, damage_count);
    resolve_op(rows, directory, OP_HEAL, heals, heal_count);
    const input_option_t *options = input_at(rows->input, batch->options);
    for (uint32_t i = input_first_option(rows->input, batch, rows->first);
         i < batch->option_count && options[i].row < rows->first + rows->count; i++)
        rows->slots[options[i].row - rows->first] = 0;
}
