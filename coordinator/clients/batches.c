#include "coordinator/clients/batches.h"

#include "coordinator/clients/acks.h"

struct batches {
    batches_config_t config;
    senders_t *received; /* unlike the world's senders, it has batches that wait or were refused on arrival */
    batch_queue_t queue;
    acks_t acks;
};

static tick_t next_tick(const batches_t *batches)
{
    return batches->config.sessions->history->next_tick;
}

batches_t *batches_new(const batches_config_t *config)
{
    batches_t *batches = must_calloc(1, sizeof *batches);
    batches->config = *config;
    batches->received = senders_new();
    batch_queue_init(&batches->queue, config->sessions);
    acks_init(&batches->acks, config->sessions, config->world);
    return batches;
}

void batches_free(batches_t *batches)
{
    batch_queue_free(&batches->queue);
    acks_free(&batches->acks);
    senders_free(batches->received);
    free(batches);
}

const batch_queue_t *batches_queue(const batches_t *batches)
{
    return &batches->queue;
}

static uint64_t last_in(const senders_t *senders, const char *name)
{
    const sender_t *entry = senders_find(senders, name);
    return entry ? entry->last_batch : 0;
}

uint64_t batches_last_committed(const batches_t *batches, const char *name)
{
    return last_in(batches->config.world->senders, name);
}

uint64_t batches_last_received(const batches_t *batches, const char *name)
{
    uint64_t received = last_in(batches->received, name);
    uint64_t committed = batches_last_committed(batches, name);
    return MAX(received, committed);
}

/* ---- Arrival ---- */

static request_t check_against_clock(const batches_t *batches, const request_t *request, bool is_repeat)
{
    const Agro__Batch *batch = request->body->batch;
    bool replay = batches->config.replay;
    uint64_t from_now = batch->step_ticks ? next_tick(batches) + MIN(batch->step_ticks, (uint64_t)TICK_LIMIT + 1) : 0;
    uint64_t step_until = MAX(batch->step_until, is_repeat ? 0 : from_now);
    if (batch->step_ticks > batch->step_until)
        return (request_t){NULL, REASON_BAD_VALUE, "step_ticks needs a step_until that is no less"};
    if (step_until > 0 && !batches->config.stepped)
        return (request_t){NULL, REASON_NOT_STEPPED, "this cluster runs in real time; start one with --stepped"};
    if (replay && batch->count > 0)
        return (request_t){NULL, REASON_READ_ONLY, "a cluster that replays a journal takes only steps"};
    if (replay && step_until > batches->config.world->replay_until)
        return (request_t){NULL, REASON_OUT_OF_RANGE, "the step goes past the end of the journal"};
    if (step_until > TICK_LIMIT)
        return (request_t){NULL, REASON_OUT_OF_RANGE, "a world runs at most 4,000,000,000 ticks"};
    return (request_t){request->body, REASON_NONE, ""};
}

/* Only a session that has sent a batch hears what became of it: a namesake may have another with that number. */
static void receive_repeat(batches_t *batches, session_t *session, uint64_t number, imprint_t imprint,
                           tick_t step_until)
{
    batch_queue_t *queue = &batches->queue;
    queue_entry_t *waiting = batch_queue_find(queue, session->name, number);
    if (waiting && imprint_is_repeat(waiting->imprint, imprint)) {
        if (waiting->session != session->serial)
            batch_queue_adopt(queue, waiting, session, step_until);
        if (batch_queue_has_room(queue, 0, 0))
            batch_queue_push(queue, ENTRY_REPEAT, session, number, 0)->imprint = imprint;
        return;
    }
    if (waiting)
        acks_number_taken(&batches->acks, session, number);
    else
        acks_repeat(&batches->acks, session, number, imprint);
    /* A restart or a lost connection may have cut its step short. */
    batch_queue_push_step(queue, session, step_until, next_tick(batches));
}

void batches_receive(batches_t *batches, session_t *session, const request_t *request, zmq_msg_t *commands)
{
    const Agro__Batch *batch = request->body->batch;
    const char *name = session->name;
    if (session->read_only) {
        acks_refuse(&batches->acks, session, batch->number, REASON_READ_ONLY, "this client's key is read-only");
        return;
    }
    bool is_repeat = batch->number <= batches_last_received(batches, name);
    request_t timely = check_against_clock(batches, request, is_repeat);
    tick_t step_until = timely.refused ? 0 : (tick_t)batch->step_until;
    frame_t packed = {zmq_msg_data(commands), zmq_msg_size(commands)};
    imprint_t imprint = imprint_of(packed, batch->count, session->sender_id, session->from_tick);
    if (is_repeat) {
        receive_repeat(batches, session, batch->number, imprint, step_until);
        return;
    }
    senders_note(batches->received, name, batch->number, next_tick(batches));
    receipts_void(batches->acks.early, name, batch->number);

    request_t verdict = request->refused ? *request : timely;
    if (!verdict.refused && !batch_queue_has_room(&batches->queue, batch->count, packed.bytes))
        verdict = (request_t){NULL, REASON_QUEUE_FULL, "4,000,000 commands, 256 MiB or 65,536 batches would wait"};
    if (verdict.refused) {
        acks_refuse(&batches->acks, session, batch->number, verdict.refused, verdict.detail);
        /* Its step still runs, so that no client waits for a tick that never comes. */
        batch_queue_push_step(&batches->queue, session, step_until, next_tick(batches));
    } else {
        queue_entry_t *entry = batch_queue_push(&batches->queue, ENTRY_BATCH, session, batch->number, step_until);
        entry->step_ticks = (tick_t)batch->step_ticks;
        entry->imprint = imprint;
        entry->client = session->client;
        batch_queue_fill(&batches->queue, entry, batch->count, commands);
    }
}

void batches_greet(batches_t *batches, const session_t *session, bool resumes)
{
    if (resumes && !session->read_only && batches->queue.step.sender_id == session->sender_id)
        batch_queue_hand_over_step(&batches->queue, session);
    /* The newcomer may want to step, so this is the time to learn whether the stepper was killed. */
    session_t *stepper = batch_queue_stepper(&batches->queue, next_tick(batches));
    if (stepper)
        sessions_break_silence(stepper);
}

void batches_part(batches_t *batches, const session_t *session, bool forget)
{
    if (batches->queue.step.session == session->serial)
        batches->queue.step.name[0] = '\0';
    uint64_t last = batches_last_received(batches, session->name);
    if (forget && last > 0 && batch_queue_has_room(&batches->queue, 0, 0))
        batch_queue_push(&batches->queue, ENTRY_FORGET, session, last, 0);
}

/* ---- Ticks ---- */

bool batches_step_is_due(batches_t *batches)
{
    tick_t last_until = batches->config.replay ? batches->config.world->replay_until : TICK_LIMIT;
    const session_t *stepper = batch_queue_step(&batches->queue, next_tick(batches), last_until);
    return stepper && !stepper->blocked_ns;
}

tick_input_t batches_take(batches_t *batches, const tick_batch_t *own, size_t own_count, bool is_late)
{
    batch_queue_t *queue = &batches->queue;
    if (!batches->config.stepped)
        batch_queue_take(queue, is_late);
    batch_queue_make_input(queue, own, own_count);
    return (tick_input_t){.batches = queue->input.at, .batch_count = queue->input.count};
}

batch_marks_t batches_prepare_acks(batches_t *batches, const tick_outcome_t *outcome)
{
    return acks_prepare(&batches->acks, &batches->queue, outcome);
}

void batches_acknowledge(batches_t *batches, const tick_outcome_t *outcome)
{
    batch_queue_t *queue = &batches->queue;
    acks_end_tick(&batches->acks);
    for (size_t i = 0; !STAILQ_EMPTY(&queue->entries); i++) {
        queue_entry_t *entry = STAILQ_FIRST(&queue->entries);
        session_t *session = sessions_by_serial(batches->config.sessions, entry->name, entry->session);
        if (entry->type == ENTRY_REPEAT)
            acks_repeat(&batches->acks, session, entry->number, entry->imprint);
        else if (i >= queue->taken)
            break;
        else if (entry->type == ENTRY_BATCH)
            acks_send(&batches->acks, session, entry);
        else if (entry->type == ENTRY_FORGET && last_in(batches->received, entry->name) <= entry->number)
            senders_note(batches->received, entry->name, 0, outcome->tick);
        /* It was adopted after another client's step had taken it. */
        if (session && entry->step_until > 0)
            batch_queue_push_step(queue, session, entry->step_until, next_tick(batches));
        batch_queue_pop(queue);
    }
    queue->taken = 0;
    if (next_tick(batches) == queue->step.until)
        sessions_owe_all_a_tick(batches->config.sessions);
}
