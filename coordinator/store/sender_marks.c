#include "coordinator/store/sender_marks.h"

#include "common/base/vec.h"

#include <stdio.h>

/* One allocation holds the message and, after it, the columns. */
static Agro__Store__Fates *new_fates(size_t rows)
{
    size_t row_bytes = 2 * sizeof(uint64_t) + 2 * sizeof(uint32_t) + sizeof(protobuf_c_boolean);
    Agro__Store__Fates *fates = must_calloc(sizeof *fates + rows * row_bytes, 1);
    agro__store__fates__init(fates);
    fates->n_number = fates->n_hash = fates->n_from_tick = fates->n_tick = fates->n_has_receipt = rows;
    fates->number = (uint64_t *)(fates + 1);
    fates->hash = fates->number + rows;
    fates->from_tick = (uint32_t *)(fates->hash + rows);
    fates->tick = fates->from_tick + rows;
    fates->has_receipt = (protobuf_c_boolean *)(fates->tick + rows);
    return fates;
}

void sender_marks_pack(const sender_t *sender, Agro__Store__Mark *mark)
{
    mark->name = (char *)sender->name;
    mark->number = mark->unknown_until = sender->last_batch;
    mark->tick = sender->tick;
    Agro__Store__Fates *fates = mark->fates = new_fates(sender->fate_count);
    fates->fresh_count = (uint32_t)sender->fresh_count;
    for (size_t i = 0; i < sender->fate_count; i++) {
        const fate_t *fate = &sender->fates[i];
        fates->number[i] = fate->number;
        fates->hash[i] = fate->imprint.hash;
        fates->from_tick[i] = fate->imprint.from_tick;
        fates->tick[i] = fate->tick;
        fates->has_receipt[i] = fate->has_receipt;
    }
}

static bool has_even_columns(const Agro__Store__Fates *fates)
{
    size_t rows = fates->n_number;
    return fates->n_hash == rows && fates->n_from_tick == rows && fates->n_tick == rows && fates->n_has_receipt == rows;
}

static void unpack_fates(const Agro__Store__Fates *fates, sender_t *sender)
{
    sender->fate_count = fates->n_number;
    sender->fresh_count = fates->fresh_count;
    for (size_t i = 0; i < fates->n_number; i++)
        sender->fates[i] =
            (fate_t){fates->number[i], {fates->hash[i], fates->from_tick[i]}, fates->tick[i], fates->has_receipt[i]};
}

sender_t *sender_marks_unpack(Agro__Store__Mark *const *marks, size_t count)
{
    size_t bytes = count * sizeof(sender_t);
    for (size_t i = 0; i < count; i++) {
        const Agro__Store__Fates *fates = marks[i]->fates;
        if (fates && !has_even_columns(fates))
            return NULL;
        bytes += fates ? fates->n_number * sizeof(fate_t) : 0;
    }
    sender_t *senders = must_calloc(bytes, 1);
    fate_t *unused = (fate_t *)(senders + count);
    for (size_t i = 0; i < count; i++) {
        sender_t *sender = &senders[i];
        *sender = (sender_t){.last_batch = marks[i]->number, .tick = marks[i]->tick, .fates = unused};
        snprintf(sender->name, sizeof sender->name, "%s", marks[i]->name);
        if (marks[i]->fates)
            unpack_fates(marks[i]->fates, sender);
        unused += sender->fate_count;
    }
    return senders;
}

/* ---- Journals with no imprints ---- */

static bool has_applied(const batch_mark_t *mark)
{
    return mark->number > 0 && !(mark->receipt && mark->receipt->refused);
}

static imprint_t imprint_of_stored(const tick_batch_t *batch)
{
    return batch ? imprint_of(batch->commands, batch->count, 0, 0) : imprint_of((frame_t){0}, 0, 0, 0);
}

/* Batches are in the order of their marks, but have no names, and empty ones are left out. So where two names used one
 * number, the pairing is certain only if it comes out the same from both ends. */
void sender_marks_add_imprints(batch_mark_t *marks, size_t count, const tick_input_t *input)
{
    for (size_t i = 0; i < count; i++)
        if (marks[i].imprint.hash)
            return;
    const tick_batch_t *batches = input->batches;
    size_t next = 0;
    while (next < input->batch_count && batches[next].number == 0) /* from no client */
        next++;
    for (size_t i = 0; i < count; i++) {
        if (!has_applied(&marks[i]))
            continue;
        bool is_paired = next < input->batch_count && batches[next].number == marks[i].number;
        marks[i].imprint = imprint_of_stored(is_paired ? &batches[next++] : NULL);
    }
    size_t left = input->batch_count;
    for (size_t i = count; i-- > 0;) {
        if (!has_applied(&marks[i]))
            continue;
        bool is_paired = left > 0 && batches[left - 1].number == marks[i].number;
        if (imprint_of_stored(is_paired ? &batches[--left] : NULL).hash != marks[i].imprint.hash)
            marks[i].imprint.hash = 0;
    }
}
