#include "zoneworker/step/plain.h"

#include "common/base/inline.h"
#include "common/base/prefetch.h"

#include <string.h>

static const void *column_from(const input_t *input, uint64_t column, size_t skipped_bytes)
{
    static uint64_t zeros[PLAIN_AT_ONCE];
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
        .count = MIN(MIN(end - cause, batch->count - first), PLAIN_AT_ONCE),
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

enum { LOOK_AHEAD = 24 };

/* The rows that have one op. */
typedef struct {
    uint16_t at[PLAIN_AT_ONCE];
    size_t count;
} picked_t;

STATIC_ALWAYS_INLINE bool is_in_range(const plain_rows_t *rows, size_t row, op_t op)
{
    arguments_t arguments;
    arguments.given = 0;
    arguments.value[FIELD_ID] = (int64_t)rows->ids[row];
    arguments.value[FIELD_OTHER] = (int64_t)rows->other_ids[row];
    arguments.value[FIELD_AMOUNT] = rows->amounts[row];
    arguments.value[FIELD_X] = rows->xs[row];
    arguments.value[FIELD_Y] = rows->ys[row];
    return command_check_known(op, &arguments) == REASON_NONE;
}

static inline uint32_t fetch_home(const directory_t *directory, uint64_t id)
{
    uint32_t home = directory_home(directory, id);
    prefetch(&directory->entries[home]);
    return home;
}

/* Returns whether the slot is sure to be right, and not 0. */
static inline bool guess_slot(const directory_t *directory, uint32_t home, uint64_t id, slot_t *slot)
{
    const directory_entry_t *entry = &directory->entries[directory_guess(directory->entries, home, id)];
    *slot = entry->slot;
    return !((entry->id ^ id) | entry->fresh) & (id != 0);
}

static inline slot_t settled_slot(const directory_t *directory, uint64_t id)
{
    const directory_entry_t *entry = directory_find(directory, id);
    return entry->fresh ? 0 : entry->slot;
}

/* One pass, which waits for no second line of the directory. It leaves in `picked` those of which it is unsure. */
STATIC_ALWAYS_INLINE void guess_slots(const plain_rows_t *rows, const directory_t *directory, op_t op, picked_t *picked)
{
    uint32_t homes[PLAIN_AT_ONCE], other_homes[PLAIN_AT_ONCE];
    size_t unsure = 0;
    for (size_t later = 0, count = picked->count; later < count + LOOK_AHEAD; later++) {
        if (later < count) {
            homes[later] = fetch_home(directory, rows->ids[picked->at[later]]);
            if (op != OP_MOVE)
                other_homes[later] = fetch_home(directory, rows->other_ids[picked->at[later]]);
        }
        if (later < LOOK_AHEAD)
            continue;
        size_t i = later - LOOK_AHEAD;
        uint16_t row = picked->at[i];
        bool is_sure = guess_slot(directory, homes[i], rows->ids[row], &rows->slots[row]);
        if (op != OP_MOVE)
            is_sure &= guess_slot(directory, other_homes[i], rows->other_ids[row], &rows->others[row]);
        if (rows->zone_of)
            prefetch(&rows->zone_of[rows->slots[row]]);
        picked->at[unsure] = row;
        unsure += is_in_range(rows, row, op) ? !is_sure : 1;
    }
    picked->count = unsure;
}

/* `op` is a constant. Returns how many are plain. */
STATIC_ALWAYS_INLINE uint32_t resolve_op(const plain_rows_t *rows, const directory_t *directory, op_t op,
                                         picked_t *picked)
{
    uint32_t plain = (uint32_t)picked->count;
    if (!plain || !rows->input->accepted.by_op[op])
        return 0;
    guess_slots(rows, directory, op, picked);
    for (const uint16_t *row = picked->at; row < picked->at + picked->count; row++) {
        prefetch(&directory->entries[directory_home(directory, rows->ids[*row]) + DIRECTORY_LINE]);
        if (op != OP_MOVE)
            prefetch(&directory->entries[directory_home(directory, rows->other_ids[*row]) + DIRECTORY_LINE]);
    }
    for (const uint16_t *row = picked->at; row < picked->at + picked->count; row++) {
        if (op != OP_MOVE)
            rows->others[*row] = settled_slot(directory, rows->other_ids[*row]);
        bool is_sound = is_in_range(rows, *row, op) && (op == OP_MOVE || rows->others[*row]);
        rows->slots[*row] = is_sound ? settled_slot(directory, rows->ids[*row]) : 0;
        plain -= !rows->slots[*row];
    }
    return plain;
}

/* The ops, with none for a row that has an option. If there is such a row, they are in `room`. */
static const int32_t *ops_without_options(const plain_rows_t *rows, int32_t room[PLAIN_AT_ONCE])
{
    const input_option_t *options = input_at(rows->input, rows->batch->options);
    const int32_t *ops = rows->ops;
    for (uint32_t i = input_first_option(rows->input, rows->batch, rows->first);
         i < rows->batch->option_count && options[i].row < rows->first + rows->count; i++) {
        if (ops != room)
            ops = memcpy(room, rows->ops, rows->count * sizeof *room);
        room[options[i].row - rows->first] = OP_NONE;
    }
    return ops;
}

void plain_resolve(plain_rows_t rows, directory_t directory, uint32_t counts[GROUP_COUNT])
{
    int32_t room[PLAIN_AT_ONCE];
    const int32_t *ops = ops_without_options(&rows, room);
    picked_t moves, damages, heals;
    moves.count = damages.count = heals.count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        moves.at[moves.count] = damages.at[damages.count] = heals.at[heals.count] = (uint16_t)i;
        moves.count += ops[i] == OP_MOVE;
        damages.count += ops[i] == OP_DAMAGE;
        heals.count += ops[i] == OP_HEAL;
    }
    memset(rows.slots, 0, rows.count * sizeof *rows.slots);
    memset(rows.others, 0, rows.count * sizeof *rows.others);
    counts[GROUP_ARRIVE] = resolve_op(&rows, &directory, OP_MOVE, &moves);
    counts[GROUP_ACT] = resolve_op(&rows, &directory, OP_DAMAGE, &damages);
    counts[GROUP_ACT] += resolve_op(&rows, &directory, OP_HEAL, &heals);
}
