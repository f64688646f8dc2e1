#include "tools/bots/refresh.h"

#include "tools/bots/api_dumps.h"
#include "tools/bots/known_maps.h"

#include <string.h>

enum { REFRESH_QUESTIONS_MAX = 64 };

static void end_refresh(swarm_t *swarm)
{
    pending_t *pending = &swarm->pending;
    if (pending->full_dump)
        mirror_end_full_dump(&swarm->mirror);
    pending->full_dump = false;
    mirror_settle(&swarm->mirror);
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
    pending_t *pending = &swarm->pending;
    agro_status_t status = AGRO_OK;
    if (pending->full_dump) {
        status = agro_dump_all(swarm->client, NULL);
        pending->questions++;
    }
    for (size_t at = 0; !pending->full_dump && status == AGRO_OK && at < ids->count; at += AGRO_DUMP_IDS_MAX) {
        status = agro_dump(swarm->client, ids->at + at, MIN(ids->count - at, AGRO_DUMP_IDS_MAX), NULL);
        pending->questions++;
    }
    if (status != AGRO_OK)
        swarm_cut_off(swarm, agro_last_error(swarm->client)->message);
}

static void admit_waiters(swarm_t *swarm)
{
    pending_t *pending = &swarm->pending;
    size_t admitted = 0;
    for (; admitted < pending->waiting.count && pending->waiting.at[admitted].batch <= pending->refresh_batch;
         admitted++) {
        waiter_t waiter = pending->waiting.at[admitted];
        *VEC_ADD(&pending->in_refresh) = waiter;
        body_t *body = waiter.id ? mirror_find(&swarm->mirror, waiter.id) : NULL;
        if (body) {
            dumps_want(swarm->tasks.lua, waiter.id);
            mirror_mark_stale(&swarm->mirror, body);
        }
    }
    pending->waiting.count -= admitted;
    if (admitted)
        memmove(pending->waiting.at, pending->waiting.at + admitted, pending->waiting.count * sizeof(waiter_t));
}

static void begin_refresh(swarm_t *swarm)
{
    pending_t *pending = &swarm->pending;
    ids_t *stale = &swarm->mirror.stale;
    pending->refresh_batch = (pending->unanswered.count ? pending->unanswered.at[0].serial : pending->open.serial) - 1;
    admit_waiters(swarm);
    pending->full_dump = pending->wants_full_dump || stale->count > REFRESH_QUESTIONS_MAX * AGRO_DUMP_IDS_MAX;
    pending->wants_full_dump = false;
    if (pending->full_dump)
        mirror_begin_full_dump(&swarm->mirror);
    ask(swarm, stale);
    for (size_t i = 0; i < stale->count; i++) {
        body_t *body = mirror_find(&swarm->mirror, stale->at[i]);
        if (body)
            body->stale = false;
    }
    stale->count = 0;
    if (pending->questions == 0)
        end_refresh(swarm);
}

/* On a stepped cluster a refresh waits for the step's end, so that what it covers never depends on timing. */
void refresh_begin_if_free(swarm_t *swarm)
{
    const pending_t *pending = &swarm->pending;
    if (!pending->questions && !swarm->cut_off && !(agro_world(swarm->client)->stepped && pending->unanswered.count))
        begin_refresh(swarm);
}

void refresh_take_answer(swarm_t *swarm, const agro_answer_t *answer)
{
    pending_t *pending = &swarm->pending;
    for (size_t i = 0; i < answer->entity_count; i++) {
        mirror_load(&swarm->mirror, answer->entities[i], answer->next_tick, pending->refresh_batch, pending->full_dump);
        if (i == 0 || answer->entities[i]->instance != answer->entities[i - 1]->instance)
            known_maps_note(swarm->tasks.lua, answer->entities[i]->instance, answer->entities[i]->map);
        if (pending->in_refresh.count)
            dumps_offer(swarm, answer->entities[i]);
    }
    if (answer->last && --pending->questions == 0)
        end_refresh(swarm);
}
