#include "tools/bots/link.h"

#include "common/base/clock.h"
#include "tools/bots/api.h"

#include <string.h>

enum { PATIENCE_SECONDS = 10, ROUND_QUESTIONS_MAX = 64, MESSAGES_PER_POLL = 256, DRAIN_POLL_MS = 100 };

static void break_link(link_t *link, const char *cause)
{
    if (!link->broken)
        complain(EXIT_FAILURE, "the bots stopped: %s", cause);
    link->broken = true;
}

static void free_batch(batch_t *batch)
{
    VEC_FREE(&batch->bursts);
    VEC_FREE(&batch->effects);
}

void link_close(link_t *link)
{
    agro_close(link->client);
    free_batch(&link->open);
    for (size_t i = 0; i < link->unanswered.count; i++)
        free_batch(&link->unanswered.at[i]);
    VEC_FREE(&link->unanswered);
    VEC_FREE(&link->waiting);
    VEC_FREE(&link->in_round);
}

void link_note_effect(link_t *link, uint64_t id, bool spawn)
{
    *VEC_ADD(&link->open.effects) = (effect_t){id, (uint32_t)link->open.count, spawn};
}

void link_note_command(link_t *link, int64_t intended_us)
{
    batch_t *batch = &link->open;
    if (!batch->bursts.count || batch->bursts.at[batch->bursts.count - 1].intended_us != intended_us)
        *VEC_ADD(&batch->bursts) = (burst_t){intended_us, 0};
    batch->bursts.at[batch->bursts.count - 1].count++;
    batch->count++;
}

void link_await(link_t *link, task_t *task, uint64_t id)
{
    *VEC_ADD(&link->waiting) = (waiter_t){task, link->open.serial - (link->open.count == 0), id};
}

uint64_t link_next_tick(const link_t *link)
{
    const agro_world_t *world = agro_world(link->client);
    return MAX(world->next_tick, world->connected_tick);
}

bool link_send(swarm_t *swarm)
{
    link_t *link = &swarm->link;
    batch_t *batch = &link->open;
    bool stepped = agro_world(link->client)->stepped;
    if (!stepped && batch->count == 0)
        return true;
    link->step_until = link_next_tick(link) + 1;
    agro_status_t status = stepped ? agro_step_until(link->client, link->step_until, &batch->number)
                                   : agro_send(link->client, &batch->number);
    if (status != AGRO_OK) {
        if (status != AGRO_ERROR_BUSY)
            break_link(link, agro_last_error(link->client)->message);
        return false;
    }
    for (size_t i = 0; stepped && i < batch->bursts.count; i++) /* stepped bots are never behind their time */
        batch->bursts.at[i].intended_us = swarm_wall_us(swarm);
    *VEC_ADD(&link->unanswered) = *batch;
    *batch = (batch_t){.serial = batch->serial + 1};
    return true;
}

static void apply_effects(mirror_t *mirror, const batch_t *batch, const agro_ack_t *ack)
{
    size_t refusal = 0;
    for (size_t i = 0; i < batch->effects.count; i++) {
        const effect_t *effect = &batch->effects.at[i];
        while (refusal < ack->refusal_count && ack->refusals[refusal].row < effect->row)
            refusal++;
        if (refusal < ack->refusal_count && ack->refusals[refusal].row == effect->row)
            continue;
        body_t *body = mirror_find(mirror, effect->id);
        if (body) {
            body->ours |= effect->spawn;
            mirror_mark_stale(mirror, body);
        }
    }
}

static void count_batch(swarm_t *swarm, const batch_t *batch, const agro_ack_t *ack)
{
    results_t *results = &swarm->results;
    results->commands += batch->count;
    if (ack->refused) {
        results_add_refusals(results, ack->refused, batch->count);
        return;
    }
    for (size_t i = 0; i < ack->refusal_count; i++)
        results_add_refusals(results, ack->refusals[i].reason, 1);
    int64_t now_us = swarm_wall_us(swarm);
    for (size_t i = 0; i < batch->bursts.count; i++)
        results_add_latency(results, now_us - batch->bursts.at[i].intended_us, batch->bursts.at[i].count);
}

static void on_ack(swarm_t *swarm, const agro_ack_t *ack)
{
    link_t *link = &swarm->link;
    size_t index = 0;
    while (index < link->unanswered.count && link->unanswered.at[index].number != ack->number)
        index++;
    if (index == link->unanswered.count)
        return;
    batch_t *batch = &link->unanswered.at[index];
    count_batch(swarm, batch, ack);
    if (!ack->refused)
        apply_effects(&swarm->mirror, batch, ack);
    else if (agro_world(link->client)->stepped) /* its tick never ran, so the same would happen for ever */
        break_link(link, ack->detail[0] ? ack->detail : agro_reason_name(ack->refused));
    free_batch(batch);
    memmove(batch, batch + 1, (--link->unanswered.count - index) * sizeof *batch);
}

static void end_round(swarm_t *swarm)
{
    link_t *link = &swarm->link;
    if (link->census)
        mirror_end_census(&swarm->mirror);
    link->census = false;
    mirror_settle(&swarm->mirror);
    for (size_t i = 0; i < link->in_round.count; i++) {
        const waiter_t *waiter = &link->in_round.at[i];
        if (waiter->id) {
            dumps_push(waiter->task->thread, waiter->id);
            waiter->task->arguments = 1;
        }
        tasks_reschedule(&swarm->tasks, waiter->task, swarm_clock_us(swarm));
    }
    if (link->in_round.count)
        dumps_forget(swarm->tasks.lua);
    link->in_round.count = 0;
}

static void ask(link_t *link, const ids_t *ids)
{
    agro_status_t status = AGRO_OK;
    if (link->census) {
        status = agro_dump_all(link->client, NULL);
        link->questions++;
    }
    for (size_t at = 0; !link->census && status == AGRO_OK && at < ids->count; at += AGRO_DUMP_IDS_MAX) {
        status = agro_dump(link->client, ids->at + at, MIN(ids->count - at, AGRO_DUMP_IDS_MAX), NULL);
        link->questions++;
    }
    if (status != AGRO_OK)
        break_link(link, agro_last_error(link->client)->message);
}

static void admit_waiters(swarm_t *swarm)
{
    link_t *link = &swarm->link;
    size_t admitted = 0;
    for (; admitted < link->waiting.count && link->waiting.at[admitted].batch <= link->round_batch; admitted++) {
        waiter_t waiter = link->waiting.at[admitted];
        *VEC_ADD(&link->in_round) = waiter;
        body_t *body = waiter.id ? mirror_find(&swarm->mirror, waiter.id) : NULL;
        if (body) {
            dumps_want(swarm->tasks.lua, waiter.id);
            mirror_mark_stale(&swarm->mirror, body);
        }
    }
    link->waiting.count -= admitted;
    if (admitted)
        memmove(link->waiting.at, link->waiting.at + admitted, link->waiting.count * sizeof(waiter_t));
}

static void begin_round(swarm_t *swarm)
{
    link_t *link = &swarm->link;
    ids_t *stale = &swarm->mirror.stale;
    link->round_batch = (link->unanswered.count ? link->unanswered.at[0].serial : link->open.serial) - 1;
    admit_waiters(swarm);
    link->census = link->wants_census || stale->count > ROUND_QUESTIONS_MAX * AGRO_DUMP_IDS_MAX;
    link->wants_census = false;
    if (link->census)
        mirror_begin_census(&swarm->mirror);
    ask(link, stale);
    for (size_t i = 0; i < stale->count; i++) {
        body_t *body = mirror_find(&swarm->mirror, stale->at[i]);
        if (body)
            body->stale = false;
    }
    stale->count = 0;
    if (link->questions == 0)
        end_round(swarm);
}

/* If another client ran the tick that our step asked for, our batch waits for a step that may never come. An answer
 * from after that tick, with our batch still unacknowledged, proves this; silence alone may be a slow machine. */
static void send_probe(link_t *link)
{
    const uint64_t any_id = 1;
    if (!link->probe && agro_dump(link->client, &any_id, 1, &link->probe) != AGRO_OK)
        break_link(link, agro_last_error(link->client)->message);
}

static void on_probe(swarm_t *swarm, const agro_answer_t *answer)
{
    link_t *link = &swarm->link;
    if (!answer->last)
        return;
    link->probe = 0;
    if (link->unanswered.count && answer->next_tick >= link->step_until)
        link_send(swarm);
}

static void on_answer(swarm_t *swarm, const agro_answer_t *answer)
{
    link_t *link = &swarm->link;
    if (answer->refused) {
        break_link(link, answer->detail[0] ? answer->detail : agro_reason_name(answer->refused));
        return;
    }
    if (answer->tag == link->probe) {
        on_probe(swarm, answer);
        return;
    }
    for (size_t i = 0; i < answer->entity_count; i++) {
        mirror_load(&swarm->mirror, answer->entities[i], answer->next_tick, link->round_batch, link->census);
        if (link->in_round.count)
            dumps_offer(swarm, answer->entities[i]);
    }
    if (answer->last && --link->questions == 0)
        end_round(swarm);
}

static void on_tick(swarm_t *swarm, const agro_message_t *message)
{
    swarm->results.events += message->event_count;
    for (size_t i = 0; i < message->event_count; i++) {
        mirror_apply(&swarm->mirror, &message->events[i], message->tick);
        listeners_notify(swarm, &message->events[i], message->tick);
    }
}

static void handle(swarm_t *swarm, const agro_message_t *message)
{
    link_t *link = &swarm->link;
    switch (message->type) {
    case AGRO_MESSAGE_TICK:
        on_tick(swarm, message);
        break;
    case AGRO_MESSAGE_ACK:
        on_ack(swarm, message->ack);
        break;
    case AGRO_MESSAGE_ANSWER:
        on_answer(swarm, message->answer);
        break;
    case AGRO_MESSAGE_CONNECTED:
        link->lost_at_ns = 0;
        break;
    case AGRO_MESSAGE_DISCONNECTED:
        link->lost_at_ns = link->lost_at_ns ? link->lost_at_ns : clock_now_ns();
        break;
    case AGRO_MESSAGE_GAP:
        link->wants_census = true;
        break;
    case AGRO_MESSAGE_NEW_WORLD:
        break_link(link, "the cluster started again with a new world");
        break;
    case AGRO_MESSAGE_FAILED:
        break_link(link, message->error->message);
        break;
    default:
        break;
    }
}

/* On a stepped cluster a round waits for the step's end, so that what it covers never depends on timing. */
static void begin_round_if_free(swarm_t *swarm)
{
    const link_t *link = &swarm->link;
    if (!link->questions && !link->broken && !(agro_world(link->client)->stepped && link->unanswered.count))
        begin_round(swarm);
}

void link_poll(swarm_t *swarm, int timeout_ms)
{
    link_t *link = &swarm->link;
    begin_round_if_free(swarm);
    for (int i = 0; i < MESSAGES_PER_POLL && !link->broken; i++) {
        const agro_message_t *message = agro_poll(link->client, i ? 0 : timeout_ms);
        if (message->type == AGRO_MESSAGE_NONE) {
            if (i == 0 && link->unanswered.count && agro_world(link->client)->stepped)
                send_probe(link);
            break;
        }
        handle(swarm, message);
    }
    begin_round_if_free(swarm);
    if (link->lost_at_ns && clock_now_ns() - link->lost_at_ns > PATIENCE_SECONDS * SECOND_NS)
        break_link(link, "the cluster has been out of reach for 10 s");
}

bool link_drain(swarm_t *swarm)
{
    const link_t *link = &swarm->link;
    begin_round_if_free(swarm);
    while (!link->broken && (link->unanswered.count || link->questions))
        link_poll(swarm, DRAIN_POLL_MS);
    return !link->broken;
}
