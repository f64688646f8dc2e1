#include "common/shm/input.h"

#include "common/base/steps.h"

const input_batch_t *input_batch_of(const input_t *input, uint32_t cause)
{
    const input_batch_t *batches = input_at(input, input->batches);
    uint32_t low = 0;
    for (uint32_t high = input->batch_count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        if (batches[middle].first_cause <= cause)
            low = middle;
        else
            high = middle;
    }
    return &batches[low];
}

uint32_t input_first_option(const input_t *input, const input_batch_t *batch, uint32_t row)
{
    const input_option_t *options = input_at(input, batch->options);
    uint32_t low = 0;
    for (uint32_t high = batch->option_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (options[middle].row < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

reason_t input_read(const input_t *input, const input_batch_t *batch, uint32_t row, uint32_t *option,
                    arguments_t *arguments)
{
    const input_option_t *options = input_at(input, batch->options);
    bool sound = true;
    arguments->given = 0;
    arguments->value[FIELD_ID] = input_cell64(input, batch->id, row);
    arguments->value[FIELD_OTHER] = input_cell64(input, batch->other, row);
    arguments->value[FIELD_AMOUNT] = input_cell64(input, batch->amount, row);
    arguments->value[FIELD_X] = input_cell32(input, batch->x, row);
    arguments->value[FIELD_Y] = input_cell32(input, batch->y, row);
    for (; *option < batch->option_count && options[*option].row == row; ++*option) {
        uint32_t key = options[*option].key;
        if (key >= OPTION_COUNT || arguments_have(arguments, key)) {
            sound = false;
            continue;
        }
        arguments->given |= FIELD_BIT(key);
        arguments->value[key] = options[*option].value;
    }
    uint32_t op = (uint32_t)input_cell32(input, batch->op, row);
    if (op >= OP_COUNT || !input->accepted.by_op[op])
        return REASON_UNKNOWN_COMMAND;
    reason_t reason = command_check(op, arguments);
    return reason || (sound && !(arguments->given & ~input->accepted.by_op[op])) ? reason : REASON_BAD_VALUE;
}

/* Two short cuts of one length in a row make the next, as in a skew binary number. */
void input_link_verdicts(verdict_t *verdicts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        verdict_t *verdict = &verdicts[i];
        verdict->skip = verdict->earlier;
        verdict->skipped = 1;
        const verdict_t *earlier = verdict->earlier ? &verdicts[verdict->earlier - 1] : NULL;
        if (earlier && earlier->skip && verdicts[earlier->skip - 1].skipped == earlier->skipped) {
            verdict->skip = verdicts[earlier->skip - 1].skip;
            verdict->skipped += 2 * earlier->skipped;
        }
    }
}

slot_t input_holder(const input_t *input, const directory_entry_t *entry, uint32_t cause)
{
    const verdict_t *verdicts = input_at(input, input->verdicts);
    slot_t slot = entry->slot;
    for (uint32_t fresh = entry->fresh; fresh && verdicts[fresh - 1].cause >= cause;) {
        const verdict_t *verdict = &verdicts[fresh - 1];
        slot = verdict->replaced;
        fresh = verdict->skip && verdicts[verdict->skip - 1].cause >= cause ? verdict->skip : verdict->earlier;
        COUNT_STEPS(1);
    }
    return slot;
}

int clear_compare(const void *first, const void *second)
{
    const clear_t *a = first;
    const clear_t *b = second;
    RETURN_IF_DIFFERENT(a->scope, b->scope);
    RETURN_IF_DIFFERENT(a->instance, b->instance);
    RETURN_IF_DIFFERENT(a->cause, b->cause);
    return 0;
}

static uint32_t cleared_after(const input_t *input, clear_t limit)
{
    const clear_t *clears = input_at(input, input->clears);
    uint32_t low = 0;
    for (uint32_t high = input->clear_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (clear_compare(&clears[middle], &limit) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low && clears[low - 1].scope == limit.scope && clears[low - 1].instance == limit.instance;
    return found ? clears[low - 1].cause + 1 : 0;
}

uint32_t input_cleared_after(const input_t *input, bool player, uint64_t instance, uint32_t cause)
{
    uint32_t all = cleared_after(input, (clear_t){0, SCOPE_ALL, cause});
    uint32_t players = player ? cleared_after(input, (clear_t){0, SCOPE_PLAYERS, cause}) : 0;
    uint32_t one_instance = cleared_after(input, (clear_t){instance, SCOPE_INSTANCE, cause});
    return MAX(MAX(all, players), one_instance);
}

uint32_t input_client_cleared_after(const input_t *input, uint64_t client, uint32_t cause)
{
    return cleared_after(input, (clear_t){client, SCOPE_CLIENT, cause});
}
