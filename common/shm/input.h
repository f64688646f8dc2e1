/* A tick's input as the coordinator lays it out in shared memory. A command's place in it is called its cause. */
#ifndef COMMON_SHM_INPUT_H
#define COMMON_SHM_INPUT_H

#include "common/model/commands.h"
#include "common/shm/arguments.h"
#include "common/shm/directory.h"

/* Columns are byte offsets into the input; 0 means all zeros. */
typedef struct {
    uint64_t number;
    uint64_t client; /* the key of its sender, if that has a lease */
    uint32_t first_cause, count, option_count;
    uint64_t op, id, other, amount, x, y, options;
} input_batch_t;

/* What the coordinator decided about a spawn, a despawn or an open. That of an open which applies is followed by one
 * for each row of the map's table, with the same cause. */
typedef struct {
    uint32_t cause;
    slot_t slot;
    slot_t replaced;  /* the id's holder before this spawn, which leaves at once */
    uint32_t earlier; /* the directory's `fresh` before this spawn */
    uint32_t refused; /* a reason */
    /* A short cut along the chain of `earlier`, in the same terms, and how many links it passes. */
    uint32_t skip, skipped;
} verdict_t;

typedef struct {
    uint64_t instance; /* or a client's key; 0 unless one of those is the scope */
    uint32_t scope, cause;
} clear_t;

/* At the start of the input. */
typedef struct {
    uint32_t command_count, batch_count, verdict_count, clear_count;
    uint64_t batches, verdicts; /* offsets; both are in order of cause, and no batch is empty */
    uint64_t clears;            /* an offset; they are sorted by clear_compare */
    uint64_t inherited;         /* in a tick with new settings: the offset of the old templates' inherited_t */
    uint64_t areas;             /* the offset of an area_list_t, if any client watches one */
    bool names_new_factions;
    bool opens;          /* some `open` applies, so the routes have room for one more for each verdict */
    accepted_t accepted; /* from the settings */
} input_t;

/* A command with its ids resolved, on its way to the zone that applies it. */
typedef struct {
    uint32_t cause;
    slot_t slot;
    slot_t other;     /* an act's source, a recipient or an owner */
    slot_t replaced;  /* as in a verdict */
    uint32_t options; /* their offset in the input, in units of one option */
    uint8_t op, refused, option_count;
    uint8_t bin; /* its zone and group, while one that is not plain is being routed */
    union {
        int64_t amount;
        struct {
            int32_t x, y;
        };
    };
} routed_command_t;

static inline bool input_has_verdict(uint32_t op)
{
    return op == OP_SPAWN || op == OP_DESPAWN || op == OP_OPEN;
}

static inline const void *input_at(const input_t *input, uint64_t offset)
{
    return (const uint8_t *)input + offset;
}

static inline int64_t input_cell64(const input_t *input, uint64_t column, uint32_t row)
{
    return column ? ((const int64_t *)input_at(input, column))[row] : 0;
}

static inline int32_t input_cell32(const input_t *input, uint64_t column, uint32_t row)
{
    return column ? ((const int32_t *)input_at(input, column))[row] : 0;
}

static inline const input_option_t *input_options_of(const input_t *input, const routed_command_t *command)
{
    return (const input_option_t *)input + command->options;
}

static inline bool input_clears_a_client(const input_t *input)
{
    const clear_t *clears = input_at(input, input->clears);
    return input->clear_count && clears[input->clear_count - 1].scope == SCOPE_CLIENT;
}

const input_batch_t *input_batch_of(const input_t *input, uint32_t cause);

/* The index of the first option of this row or a later one. */
uint32_t input_first_option(const input_t *input, const input_batch_t *batch, uint32_t row);

/* Reads one command and checks it. `*option` goes from the index of its first option to that of the next command's. */
reason_t input_read(const input_t *input, const input_batch_t *batch, uint32_t row, uint32_t *option,
                    arguments_t *arguments);

/* Fills in the short cuts, with which input_holder is quick however often one id is spawned in a tick. */
void input_link_verdicts(verdict_t *verdicts, size_t count);

/* Who held the entry's id just before that cause. */
slot_t input_holder(const input_t *input, const directory_entry_t *entry, uint32_t cause);

int clear_compare(const void *first, const void *second);

/* 1 + the cause of the last `clear` before that cause which covers such an entity, or 0. */
uint32_t input_cleared_after(const input_t *input, bool player, uint64_t instance, uint32_t cause);

/* Likewise for a `clear` of that client, whose key may be 0. */
uint32_t input_client_cleared_after(const input_t *input, uint64_t client, uint32_t cause);

#endif
