#include "tools/bots/pending.h"

#include <string.h>

static void free_batch(pending_batch_t *batch)
{
    VEC_FREE(&batch->bursts);
    VEC_FREE(&batch->followups);
}

void pending_free(pending_t *pending)
{
    free_batch(&pending->open);
    for (size_t i = 0; i < pending->unanswered.count; i++)
        free_batch(&pending->unanswered.at[i]);
    VEC_FREE(&pending->unanswered);
    VEC_FREE(&pending->waiting);
    VEC_FREE(&pending->in_refresh);
}

void pending_note_spawn(pending_t *pending, uint64_t id)
{
    *VEC_ADD(&pending->open.followups) = (followup_t){id, (uint32_t)pending->open.count};
}

void pending_note_command(pending_t *pending, int64_t intended_us)
{
    pending_batch_t *batch = &pending->open;
    if (!batch->bursts.count || batch->bursts.at[batch->bursts.count - 1].intended_us != intended_us)
        *VEC_ADD(&batch->bursts) = (burst_t){intended_us, 0};
    batch->bursts.at[batch->bursts.count - 1].count++;
    batch->count++;
}

void pending_await(pending_t *pending, task_t *task, uint64_t id)
{
    *VEC_ADD(&pending->waiting) = (waiter_t){task, pending->open.serial - (pending->open.count == 0), id};
}

void pending_remove_batch(pending_t *pending, size_t index)
{
    pending_batch_t *batch = &pending->unanswered.at[index];
    free_batch(batch);
    memmove(batch, batch + 1, (--pending->unanswered.count - index) * sizeof *batch);
}
