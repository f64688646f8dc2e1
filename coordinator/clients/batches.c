#include "coordinator/clients/batches.h"

#include "common/base/log.h"

#include <inttypes.h>
#include <string.h>

/* ZeroMQ hands out frames up to this size as pieces of a shared buffer, all of which a queued frame would keep. */
enum { SHARED_FRAME_BYTES = 8192 };

/* A full queue must still take a step, since on a stepped cluster nothing else can empty it. */
enum { SPARE_STEPS = 1024 };

enum { LATE_SHARE_LEAST = 65536 /* commands */, LATE_GROWTH_DIVISOR = 8 };

typedef enum {
    ENTRY_BATCH,
    ENTRY_REPEAT, /* of a batch that is further up the queue, and so cannot be acknowledged yet */
    ENTRY_STEP,   /* all that is left of a batch that was refused or has already applied */
    ENTRY_FORGET,
} entry_type_t;

typedef struct entry {
    STAILQ_ENTRY(entry) in_queue;
    entry_type_t type;
    uint32_t count;
    tick_t step_until; /* 0 if it asks for no step, or its step has begun */
    uint64_t number;
    char name[CLIENT_NAME_BYTES];
    zmq_msg_t commands;
    Agro__Ack ack; /* from batches_judge on */
} entry_t;

struct batches {
    batches_config_t config;
    roster_t *received;   /* unlike the world's roster, it has batches that wait or were refused at once */
    receipts_t *early;    /* of batches refused at once */
    receipts_t *unmarked; /* those of them that the world has yet to be told of */
    STAILQ_HEAD(, entry) queue;
    queue_size_t size;
    size_t steps; /* entries that ask for one */

    tick_t step_until; /* of the step in progress */
    char stepper[CLIENT_NAME_BYTES];

    size_t taken; /* the entries at the queue's head that go into the coming or running tick */
    size_t own_count;
    uint64_t last_commands; /* that the latest tick took */
    VEC(engine_batch_t) input;
    VEC(store_mark_t) marks;
    VEC(uint32_t) refused_rows, refused_reasons; /* in step with the outcome's refusals */
};

static tick_t next_tick(const batches_t *batches)
{
    return batches->config.sessions->feed->next_tick;
}

static session_t *session_of(const batches_t *batches, const char *name)
{
    return sessions_by_name(batches->config.sessions, name, false);
}

/* ---- The queue ---- */

static entry_t *push(batches_t *batches, entry_type_t type, const char *name, uint64_t number, tick_t step_until)
{
    entry_t *entry = must_realloc(NULL, 1, sizeof *entry);
    *entry = (entry_t){.type = type, .number = number, .step_until = step_until};
    memcpy(entry->name, name, strlen(name) + 1);
    zmq_msg_init(&entry->commands);
    STAILQ_INSERT_TAIL(&batches->queue, entry, in_queue);
    batches->size.batches++;
    batches->steps += step_until > 0;
    return entry;
}

static void fill(batches_t *batches, entry_t *entry, uint32_t count, zmq_msg_t *commands)
{
    size_t bytes = zmq_msg_size(commands);
    if (bytes > SHARED_FRAME_BYTES)
        zmq_msg_move(&entry->commands, commands);
    else
        memcpy(frame_allocate(&entry->commands, bytes), zmq_msg_data(commands), bytes);
    entry->count = count;
    batches->size.commands += count;
    batches->size.bytes += bytes;
}

static void pop(batches_t *batches)
{
    entry_t *entry = STAILQ_FIRST(&batches->queue);
    STAILQ_REMOVE_HEAD(&batches->queue, in_queue);
    batches->size.batches--;
    batches->size.commands -= entry->count;
    batches->size.bytes -= zmq_msg_size(&entry->commands);
    batches->steps -= entry->step_until > 0;
    zmq_msg_close(&entry->commands);
    free(entry);
}

static bool has_room(const batches_t *batches, uint32_t commands, size_t bytes)
{
    return batches->size.batches < QUEUE_BATCHES_MAX && batches->size.commands + commands <= QUEUE_COMMANDS_MAX &&
           batches->size.bytes + bytes <= QUEUE_BYTES_MAX;
}

batches_t *batches_new(const batches_config_t *config)
{
    batches_t *batches = must_calloc(1, sizeof *batches);
    batches->config = *config;
    batches->received = roster_new();
    batches->early = receipts_new(NULL, NULL);
    batches->unmarked = receipts_new(NULL, NULL);
    STAILQ_INIT(&batches->queue);
    return batches;
}

void batches_free(batches_t *batches)
{
    while (!STAILQ_EMPTY(&batches->queue))
        pop(batches);
    roster_free(batches->received);
    receipts_free(batches->early);
    receipts_free(batches->unmarked);
    VEC_FREE(&batches->input);
    VEC_FREE(&batches->marks);
    VEC_FREE(&batches->refused_rows);
    VEC_FREE(&batches->refused_reasons);
    free(batches);
}

queue_size_t batches_waiting(const batches_t *batches)
{
    return batches->size;
}

static uint64_t last_in(const roster_t *roster, const char *name)
{
    const roster_entry_t *entry = roster_find(roster, name);
    return entry ? entry->last_batch : 0;
}

uint64_t batches_last_committed(const batches_t *batches, const char *name)
{
    return last_in(batches->config.world->roster, name);
}

uint64_t batches_last_received(const batches_t *batches, const char *name)
{
    uint64_t received = last_in(batches->received, name);
    uint64_t committed = batches_last_committed(batches, name);
    return MAX(received, committed);
}

/* ---- Acknowledgements ---- */

static void post_ack(batches_t *batches, session_t *session, Agro__Ack *ack)
{
    if (session)
        sessions_post(batches->config.sessions, session, parcel_new(REPLY(ACK, ack, ack), 0));
}

static void post_repeat(batches_t *batches, const char *name, uint64_t number)
{
    const Agro__Ack *early = receipts_find(batches->early, name, number);
    Agro__Ack ack = early ? *early : roster_recall(batches->config.world->roster, name, number);
    ack.repeated = true;
    post_ack(batches, session_of(batches, name), &ack);
}

static void refuse(batches_t *batches, session_t *session, uint64_t number, reason_t reason, const char *detail)
{
    Agro__Ack ack = AGRO__ACK__INIT;
    ack.number = number;
    ack.refused = (Agro__Reason)reason;
    ack.detail = (char *)detail;
    post_ack(batches, session, &ack);
    if (!session->read_only) {
        receipts_keep(batches->early, session->name, &ack);
        receipts_keep(batches->unmarked, session->name, &ack);
    }
    batches->config.sessions->refusals[reason]++;
    log_warning("refused batch %" PRIu64 " of client \"%s\": %s: %s", number, session->name, reason_name(reason),
                detail);
}

/* ---- Arrival ---- */

static request_t check_against_clock(const batches_t *batches, const request_t *request)
{
    const Agro__Batch *batch = request->body->batch;
    bool replay = batches->config.replay;
    if (batch->step_until > 0 && !batches->config.stepped)
        return (request_t){NULL, REASON_NOT_STEPPED, "this cluster runs in real time; start one with --stepped"};
    if (replay && batch->count > 0)
        return (request_t){NULL, REASON_READ_ONLY, "a cluster that replays a journal takes only steps"};
    if (replay && batch->step_until > batches->config.world->replay_until)
        return (request_t){NULL, REASON_OUT_OF_RANGE, "the step goes past the end of the journal"};
    if (batch->step_until > TICK_LIMIT)
        return (request_t){NULL, REASON_OUT_OF_RANGE, "a world runs at most 4,000,000,000 ticks"};
    return (request_t){request->body, REASON_NONE, ""};
}

/* A step runs whatever became of its batch's commands, so that no client waits for a tick that never comes. */
static void push_bare_step(batches_t *batches, const char *name, tick_t step_until)
{
    if (step_until > MAX(next_tick(batches), batches->step_until) &&
        batches->size.batches < QUEUE_BATCHES_MAX + SPARE_STEPS)
        push(batches, ENTRY_STEP, name, 0, step_until);
}

static void receive_repeat(batches_t *batches, const char *name, uint64_t number, tick_t step_until)
{
    bool settled = number <= batches_last_committed(batches, name) || STAILQ_EMPTY(&batches->queue) ||
                   receipts_find(batches->early, name, number);
    if (settled) {
        post_repeat(batches, name, number);
        push_bare_step(batches, name, step_until); /* a restart may have cut it short */
    } else if (has_room(batches, 0, 0)) {
        push(batches, ENTRY_REPEAT, name, number, 0);
    }
}

void batches_receive(batches_t *batches, session_t *session, const request_t *request, zmq_msg_t *commands)
{
    const Agro__Batch *batch = request->body->batch;
    const char *name = session->name;
    if (session->read_only) {
        refuse(batches, session, batch->number, REASON_READ_ONLY, "this client's key is read-only");
        return;
    }
    request_t timely = check_against_clock(batches, request);
    tick_t step_until = timely.refused ? 0 : (tick_t)batch->step_until;
    if (batch->number <= batches_last_received(batches, name)) {
        receive_repeat(batches, name, batch->number, step_until);
        return;
    }
    roster_note(batches->received, name, batch->number, next_tick(batches));
    receipts_void(batches->early, name, batch->number);

    request_t verdict = request->refused ? *request : timely;
    if (!verdict.refused && !has_room(batches, batch->count, zmq_msg_size(commands)))
        verdict = (request_t){NULL, REASON_QUEUE_FULL, "4,000,000 commands, 256 MiB or 65,536 batches would wait"};
    if (verdict.refused) {
        refuse(batches, session, batch->number, verdict.refused, verdict.detail);
        push_bare_step(batches, name, step_until);
    } else {
        fill(batches, push(batches, ENTRY_BATCH, name, batch->number, step_until), batch->count, commands);
    }
}

void batches_forget(batches_t *batches, const char *name)
{
    uint64_t last = batches_last_received(batches, name);
    if (last > 0 && has_room(batches, 0, 0))
        push(batches, ENTRY_FORGET, name, last, 0);
}

/* ---- Ticks ---- */

/* A step to a tick that has already run leaves its batch to wait like any other. */
static void begin_step(batches_t *batches)
{
    size_t place = 1;
    for (entry_t *entry = STAILQ_FIRST(&batches->queue); batches->steps > 0; entry = STAILQ_NEXT(entry, in_queue)) {
        tick_t until = entry->step_until;
        batches->steps -= until > 0;
        entry->step_until = 0;
        if (until > next_tick(batches)) {
            batches->step_until = until;
            batches->taken = place;
            memcpy(batches->stepper, entry->name, sizeof entry->name);
            return;
        }
        place++;
    }
}

bool batches_step_is_due(batches_t *batches)
{
    if (batches->step_until <= next_tick(batches))
        begin_step(batches);
    if (batches->step_until <= next_tick(batches))
        return false;
    const session_t *stepper = session_of(batches, batches->stepper);
    return !stepper || !stepper->blocked_ns;
}

/* A tick much larger than those before it needs fresh memory, and so costs more per command. If late ticks took all
 * that waits, each could leave more waiting for the next. */
static size_t late_share(const batches_t *batches)
{
    uint64_t enough = MAX(LATE_SHARE_LEAST, batches->last_commands + batches->last_commands / LATE_GROWTH_DIVISOR);
    uint64_t commands = 0;
    size_t entries = 0;
    for (const entry_t *entry = STAILQ_FIRST(&batches->queue); entry && commands < enough;
         entry = STAILQ_NEXT(entry, in_queue)) {
        commands += entry->count;
        entries++;
    }
    return entries;
}

tick_batches_t batches_take(batches_t *batches, const engine_batch_t *own, size_t own_count, bool is_late)
{
    if (!batches->config.stepped)
        batches->taken = is_late ? late_share(batches) : batches->size.batches;
    batches->last_commands = 0;
    batches->own_count = own_count;
    batches->input.count = 0;
    for (size_t i = 0; i < own_count; i++)
        *VEC_ADD(&batches->input) = own[i];

    entry_t *entry = STAILQ_FIRST(&batches->queue);
    for (size_t i = 0; i < batches->taken; i++, entry = STAILQ_NEXT(entry, in_queue)) {
        batches->last_commands += entry->count;
        if (entry->count > 0)
            *VEC_ADD(&batches->input) = (engine_batch_t){
                .commands = {zmq_msg_data(&entry->commands), zmq_msg_size(&entry->commands)},
                .count = entry->count,
                .number = entry->number,
            };
    }
    return (tick_batches_t){batches->input.at, batches->input.count};
}

/* Where the next batch's results are, in the tick's input and in its refusals. */
typedef struct {
    size_t batch, refusal;
} results_t;

static void read_results(batches_t *batches, const engine_outcome_t *outcome, results_t *next, Agro__Ack *ack)
{
    while (next->refusal < outcome->refusal_count && outcome->refusals[next->refusal].batch < next->batch)
        next->refusal++;
    size_t first = next->refusal;
    for (; next->refusal < outcome->refusal_count && outcome->refusals[next->refusal].batch == next->batch;
         next->refusal++) {
        batches->refused_rows.at[next->refusal] = outcome->refusals[next->refusal].row;
        batches->refused_reasons.at[next->refusal] = outcome->refusals[next->refusal].reason;
    }
    if (next->refusal > first) {
        ack->n_refused_command = ack->n_refused_reason = next->refusal - first;
        ack->refused_command = batches->refused_rows.at + first;
        ack->refused_reason = batches->refused_reasons.at + first;
    }

    engine_batch_t *batch = &batches->input.at[next->batch++];
    if (batch->refused) {
        ack->refused = (Agro__Reason)batch->refused;
        ack->detail = batch->detail;
    }
}

static void judge(batches_t *batches, entry_t *entry, const engine_outcome_t *outcome, results_t *next)
{
    Agro__Ack *ack = &entry->ack;
    agro__ack__init(ack);
    ack->number = entry->number;
    ack->tick = outcome->tick;
    if (entry->count > 0)
        read_results(batches, outcome, next, ack);
    bool is_clean = !ack->refused && ack->n_refused_command == 0;
    *VEC_ADD(&batches->marks) = (store_mark_t){entry->name, entry->number, is_clean ? NULL : ack, false};
}

const store_mark_t *batches_judge(batches_t *batches, const engine_outcome_t *outcome, size_t *count)
{
    batches->marks.count = 0;
    for (const receipt_t *early = receipts_oldest(batches->unmarked); early; early = receipts_next(early))
        *VEC_ADD(&batches->marks) = (store_mark_t){early->name, early->ack.number, &early->ack, true};

    VEC_RESERVE(&batches->refused_rows, outcome->refusal_count);
    VEC_RESERVE(&batches->refused_reasons, outcome->refusal_count);
    results_t next = {.batch = batches->own_count};
    entry_t *entry = STAILQ_FIRST(&batches->queue);
    for (size_t i = 0; i < batches->taken; i++, entry = STAILQ_NEXT(entry, in_queue)) {
        if (entry->type == ENTRY_BATCH)
            judge(batches, entry, outcome, &next);
        else if (entry->type == ENTRY_FORGET)
            *VEC_ADD(&batches->marks) = (store_mark_t){.name = entry->name};
    }
    *count = batches->marks.count;
    return batches->marks.at;
}

static void acknowledge(batches_t *batches, entry_t *entry, tick_t tick)
{
    Agro__Ack *ack = &entry->ack;
    if (ack->refused) {
        batches->config.sessions->refusals[ack->refused]++;
        log_warning("tick %u refused batch %" PRIu64 " of client \"%s\": %s: %s", tick, entry->number, entry->name,
                    reason_name(ack->refused), ack->detail);
    }
    session_t *session = session_of(batches, entry->name);
    post_ack(batches, session, ack);
    if (session)
        session->tick_owed = true;
}

void batches_acknowledge(batches_t *batches, const engine_outcome_t *outcome)
{
    for (const receipt_t *early; (early = receipts_oldest(batches->unmarked));)
        receipts_void(batches->unmarked, early->name, early->ack.number);
    for (size_t i = 0; !STAILQ_EMPTY(&batches->queue); i++) {
        entry_t *entry = STAILQ_FIRST(&batches->queue);
        if (entry->type == ENTRY_REPEAT)
            post_repeat(batches, entry->name, entry->number);
        else if (i >= batches->taken)
            break;
        else if (entry->type == ENTRY_BATCH)
            acknowledge(batches, entry, outcome->tick);
        else if (entry->type == ENTRY_FORGET && last_in(batches->received, entry->name) <= entry->number)
            roster_note(batches->received, entry->name, 0, outcome->tick);
        pop(batches);
    }
    batches->taken = 0;
    if (next_tick(batches) == batches->step_until)
        sessions_owe_all_a_tick(batches->config.sessions);
}
