#include "tools/bots/refresh.h"

#include "tools/bots/api_dumps.h"

#include <string.h>

enum { REFRESH_QUESTIONS_MAX = 64 };

static void end_refresh(swarm_t *swarm)
{
    pending_t *pending = &swarm->pending;
    for (size_t i = 0; i < pending->in_refresh.count; i++) {
        const waiter_t *waiter = &pending->in_refresh.at[i];
        if (waiter->id) {
            dumps_push(waiter->task->thread, waiter->id);
            waiter->task->arguments = 1;
        }
        tasks_reschedule(&swarm->tasks, waiter->task, swarm_clock_us(swarm));
    }
    if (pending->in_refresh.count)
        dumps_forget(swarm->tasks.lua);
    pending->in_refresh.count = 0;
}

static void ask(swarm_t *swarm, const ids_t *ids)
{
    agro_status_t status = AGRO_OK;
    for (size_t at = 0; status == AGRO_OK && at < ids->count; at += AGRO_DUMP_IDS_MAX) {
        status = agro_dump(swarm->client, ids->at + at, MIN(ids->count - at, AGRO_DUMP_IDS_MAX), NULL);
        swarm->pending.questions++;
    }
    if (status != AGRO_OK)
        swarm_cut_off(swarm, agro_last_error(swarm->client)->message);
}

/* Those whose commands have committed. */
static void admit_waiters(swarm_t *swarm, ids_t *wanted)
{
    pending_t *pending = &swarm->pending;
    uint64_t committed = (pending->unanswered.count ? pending->unanswered.at[0].serial : pending->open.serial) - 1;
    size_t admitted = 0;
    for (; admitted < pending->waiting.count && pending->waiting.at[admitted].batch <= committed &&
           wanted->count < REFRESH_QUESTIONS_MAX * AGRO_DUMP_IDS_MAX;
         admitted++) {
        waiter_t waiter = pending->waiting.at[admitted];
        *VEC_ADD(&pending->in_refresh) = waiter;
        if (waiter.id && crowd_find(&swarm->crowd, waiter.id)) {
            dumps_want(swarm->tasks.lua, waiter.id);
            *VEC_ADD(wanted) = waiter.id;
        }
    }
    pending->waiting.count -= admitted;
    if (admitted)
        memmove(pending->waiting.at, pending->waiting.at + admitted, pending->waiting.count * sizeof(waiter_t));
}

static void begin_refresh(swarm_t *swarm)
{
    ids_t wanted = {0};
    admit_waiters(swarm, &wanted);
    /* Answers come in order, so the mirror's own will have come before that for any id. */
    if (!wanted.count && swarm->pending.in_refresh.count && !agro_mirror_is_current(swarm->client))
        *VEC_ADD(&wanted) = 1;
    ask(swarm, &wanted);
    VEC_FREE(&wanted);
    if (swarm->pending.questions == 0)
        end_refresh(swarm);
}

/* On a stepped cluster a refresh waits for the step's end, so that what it covers never depends on timing. */
void refresh_begin_if_free(swarm_t *swarm)
{
    const pending_t *pending = &swarm->pending;
    bool is_stepping =
        agro_world(swarm->client)->stepped && (pending->unanswered.count || !agro_mirror_is_current(swarm->client));
    if (!pending->questions && !swarm->cut_off && !is_stepping)
        begin_refresh(swarm);
}

void refresh_take_answer(swarm_t *swarm, const agro_answer_t *answer)
{
    for (size_t i = 0; i < answer->entity_count; i++)
        dumps_offer(swarm, answer->entities[i]);
    if (answer->last && --swarm->pending.questions == 0)
        end_refresh(swarm);
}
