#include "tools/bots/traffic.h"

#include "common/base/clock.h"
#include "tools/bots/api_events.h"
#include "tools/bots/known_maps.h"
#include "tools/bots/refresh.h"
#include "tools/support/interrupt.h"

enum { PATIENCE_SECONDS = 10, INTERRUPTED_PATIENCE_SECONDS = 5, MESSAGES_PER_POLL = 256, DRAIN_POLL_MS = 100 };

bool traffic_send(swarm_t *swarm)
{
    pending_t *pending = &swarm->pending;
    pending_batch_t *batch = &pending->open;
    bool stepped = agro_world(swarm->client)->stepped;
    if (!stepped && batch->count == 0)
        return true;
    pending->step_until = swarm_next_tick(swarm) + 1;
    agro_status_t status = stepped ? agro_step_until(swarm->client, pending->step_until, &batch->number)
                                   : agro_send(swarm->client, &batch->number);
    if (status != AGRO_OK) {
        if (status != AGRO_ERROR_BUSY)
            swarm_cut_off(swarm, agro_last_error(swarm->client)->message);
        return false;
    }
    for (size_t i = 0; stepped && i < batch->bursts.count; i++) /* stepped bots are never behind their time */
        batch->bursts.at[i].intended_us = swarm_wall_us(swarm);
    *VEC_ADD(&pending->unanswered) = *batch;
    *batch = (pending_batch_t){.serial = batch->serial + 1};
    return true;
}

static void apply_followups(crowd_t *crowd, const pending_batch_t *batch, const agro_ack_t *ack)
{
    size_t refusal = 0;
    for (size_t i = 0; i < batch->followups.count; i++) {
        const followup_t *followup = &batch->followups.at[i];
        while (refusal < ack->refusal_count && ack->refusals[refusal].row < followup->row)
            refusal++;
        if (refusal < ack->refusal_count && ack->refusals[refusal].row == followup->row)
            continue;
        body_t *body = crowd_find(crowd, followup->id);
        if (body)
            body->ours = true;
    }
}

static void count_batch(swarm_t *swarm, const pending_batch_t *batch, const agro_ack_t *ack)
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
    pending_t *pending = &swarm->pending;
    size_t index = 0;
    while (index < pending->unanswered.count && pending->unanswered.at[index].number != ack->number)
        index++;
    if (index == pending->unanswered.count)
        return;
    pending_batch_t *batch = &pending->unanswered.at[index];
    count_batch(swarm, batch, ack);
    swarm->crowd.last_batch = MAX(swarm->crowd.last_batch, batch->serial);
    if (!ack->refused)
        apply_followups(&swarm->crowd, batch, ack);
    else if (agro_world(swarm->client)->stepped) /* its tick never ran, so the same would happen for ever */
        swarm_cut_off(swarm, ack->detail[0] ? ack->detail : agro_reason_name(ack->refused));
    pending_remove_batch(pending, index);
}

/* If another client ran the tick that our step asked for, our batch waits for a step that may never come. An answer
 * from after that tick, with our batch still unacknowledged, proves this; silence alone may be a slow machine. */
static void send_probe(swarm_t *swarm)
{
    pending_t *pending = &swarm->pending;
    const uint64_t any_id = 1;
    if (!pending->probe && agro_dump(swarm->client, &any_id, 1, &pending->probe) != AGRO_OK)
        swarm_cut_off(swarm, agro_last_error(swarm->client)->message);
}

static void on_probe(swarm_t *swarm, const agro_answer_t *answer)
{
    pending_t *pending = &swarm->pending;
    if (!answer->last)
        return;
    pending->probe = 0;
    if (pending->unanswered.count && answer->next_tick >= pending->step_until)
        traffic_send(swarm);
}

static void on_answer(swarm_t *swarm, const agro_answer_t *answer)
{
    pending_t *pending = &swarm->pending;
    if (answer->refused)
        swarm_cut_off(swarm, answer->detail[0] ? answer->detail : agro_reason_name(answer->refused));
    else if (answer->tag == pending->probe)
        on_probe(swarm, answer);
    else
        refresh_take_answer(swarm, answer);
}

static void on_tick(swarm_t *swarm, const agro_message_t *message)
{
    swarm->results.events += message->event_count;
    for (size_t i = 0; i < message->event_count; i++) {
        crowd_follow_event(&swarm->crowd, &message->events[i], agro_mirror_find(swarm->client, message->events[i].id));
        api_events_notify(swarm, &message->events[i], message->tick);
    }
}

/* On a stepped cluster new NPCs wait until all have come, so that their order never depends on zones. */
static void on_changes(swarm_t *swarm, const agro_message_t *message)
{
    for (size_t i = 0; i < message->change_count; i++) {
        const agro_mirrored_t *entity = agro_mirror_find(swarm->client, message->changes[i].id);
        crowd_follow_change(&swarm->crowd, message->changes[i].id, entity);
        if (entity)
            known_maps_note(swarm->tasks.lua, entity->instance, entity->map);
    }
    if (agro_mirror_is_current(swarm->client))
        crowd_drop_the_unknown(&swarm->crowd);
    if (!agro_world(swarm->client)->stepped || agro_mirror_is_current(swarm->client))
        crowd_settle(&swarm->crowd);
}

static void handle(swarm_t *swarm, const agro_message_t *message)
{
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
        swarm->lost_at_ns = 0;
        break;
    case AGRO_MESSAGE_DISCONNECTED:
        swarm->lost_at_ns = swarm->lost_at_ns ? swarm->lost_at_ns : clock_now_ns();
        break;
    case AGRO_MESSAGE_MIRROR:
        on_changes(swarm, message);
        break;
    case AGRO_MESSAGE_NEW_WORLD:
        swarm_cut_off(swarm, "the cluster started again with a new world");
        break;
    case AGRO_MESSAGE_FAILED:
        swarm_cut_off(swarm, message->error->message);
        break;
    default:
        break;
    }
}

void traffic_poll(swarm_t *swarm, int timeout_ms)
{
    pending_t *pending = &swarm->pending;
    refresh_begin_if_free(swarm);
    for (int i = 0; i < MESSAGES_PER_POLL && !swarm->cut_off; i++) {
        const agro_message_t *message = agro_poll(swarm->client, i ? 0 : timeout_ms);
        watchdog_note_progress(&swarm->tasks.sandbox.watchdog);
        if (message->type != AGRO_MESSAGE_NONE || !interrupt_came())
            swarm->heard_at_ns = clock_now_ns();
        if (message->type == AGRO_MESSAGE_NONE) {
            if (i == 0 && pending->unanswered.count && agro_world(swarm->client)->stepped)
                send_probe(swarm);
            break;
        }
        handle(swarm, message);
    }
    refresh_begin_if_free(swarm);
    if (swarm->lost_at_ns && clock_now_ns() - swarm->lost_at_ns > PATIENCE_SECONDS * SECOND_NS)
        swarm_cut_off(swarm, "the cluster has been out of reach for 10 s");
    if (interrupt_came() && clock_now_ns() - swarm->heard_at_ns > INTERRUPTED_PATIENCE_SECONDS * SECOND_NS)
        swarm_cut_off(swarm, "a signal came, and the cluster has been silent for 5 s");
}

bool traffic_drain(swarm_t *swarm)
{
    const pending_t *pending = &swarm->pending;
    refresh_begin_if_free(swarm);
    bool stepped = agro_world(swarm->client)->stepped;
    /* In real time the mirror of a busy world is current only now and then. */
    for (bool was_current = false; !swarm->cut_off; traffic_poll(swarm, DRAIN_POLL_MS)) {
        was_current = agro_mirror_is_current(swarm->client) || (was_current && !stepped);
        if (was_current && !pending->unanswered.count && !pending->questions)
            break;
    }
    return !swarm->cut_off;
}
