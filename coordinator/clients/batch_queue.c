#include "coordinator/clients/batch_queue.h"

#include "coordinator/clients/outgoing.h"

#include <string.h>
#include <xxhash.h>

/* ZeroMQ hands out frames up to this size as pieces of a shared buffer, all of which a queued frame would keep. */
enum { SHARED_FRAME_BYTES = 8192 };

/* A full queue must still take a step, since on a stepped cluster nothing else can empty it. */
enum { SPARE_STEPS = 1024 };

enum { LATE_SHARE_LEAST = 65536 /* commands */, LATE_GROWTH_DIVISOR = 8 };

void batch_queue_init(batch_queue_t *queue, const sessions_t *sessions)
{
    memset(queue, 0, sizeof *queue);
    queue->sessions = sessions;
    STAILQ_INIT(&queue->entries);
}

void batch_queue_free(batch_queue_t *queue)
{
    while (!STAILQ_EMPTY(&queue->entries))
        batch_queue_pop(queue);
    VEC_FREE(&queue->input);
}

static size_t bucket_of(const char *name, uint64_t number)
{
    return XXH3_64bits_withSeed(name, strlen(name), number) % QUEUE_BUCKETS;
}

queue_entry_t *batch_queue_find(const batch_queue_t *queue, const char *name, uint64_t number)
{
    queue_entry_t *entry = LIST_FIRST(&queue->buckets[bucket_of(name, number)]);
    while (entry && (entry->number != number || strcmp(entry->name, name) != 0))
        entry = LIST_NEXT(entry, in_bucket);
    return entry;
}

queue_entry_t *batch_queue_push(batch_queue_t *queue, queue_entry_type_t type, const session_t *session,
                                uint64_t number, tick_t step_until)
{
    queue_entry_t *entry = must_realloc(NULL, 1, sizeof *entry);
    *entry = (queue_entry_t){.type = type, .number = number, .step_until = step_until, .session = session->serial};
    memcpy(entry->name, session->name, sizeof entry->name);
    zmq_msg_init(&entry->commands);
    STAILQ_INSERT_TAIL(&queue->entries, entry, in_queue);
    if (type == ENTRY_BATCH) {
        size_t bucket = bucket_of(entry->name, number);
        LIST_INSERT_HEAD(&queue->buckets[bucket], entry, in_bucket);
    }
    queue->size.batches++;
    queue->steps += step_until > 0;
    return entry;
}

void batch_queue_fill(batch_queue_t *queue, queue_entry_t *entry, uint32_t count, zmq_msg_t *commands)
{
    size_t bytes = zmq_msg_size(commands);
    if (bytes > SHARED_FRAME_BYTES)
        zmq_msg_move(&entry->commands, commands);
    else
        memcpy(frame_allocate(&entry->commands, bytes), zmq_msg_data(commands), bytes);
    entry->count = count;
    queue->size.commands += count;
    queue->size.bytes += bytes;
}

void batch_queue_pop(batch_queue_t *queue)
{
    queue_entry_t *entry = STAILQ_FIRST(&queue->entries);
    STAILQ_REMOVE_HEAD(&queue->entries, in_queue);
    if (entry->type == ENTRY_BATCH)
        LIST_REMOVE(entry, in_bucket);
    queue->size.batches--;
    queue->size.commands -= entry->count;
    queue->size.bytes -= zmq_msg_size(&entry->commands);
    queue->steps -= entry->step_until > 0;
    zmq_msg_close(&entry->commands);
    free(entry);
}

bool batch_queue_has_room(const batch_queue_t *queue, uint32_t commands, size_t bytes)
{
    return queue->size.batches < QUEUE_BATCHES_MAX && queue->size.commands + commands <= QUEUE_COMMANDS_MAX &&
           queue->size.bytes + bytes <= QUEUE_BYTES_MAX;
}

/* ---- Steps ---- */

static void set_step(batch_queue_t *queue, queue_entry_t *entry, tick_t step_until)
{
    queue->steps -= entry->step_until > 0;
    queue->steps += step_until > 0;
    entry->step_until = step_until;
}

void batch_queue_hand_over_step(batch_queue_t *queue, const session_t *session)
{
    if (strcmp(session->name, queue->step.name) != 0)
        return;
    queue->step.session = session->serial;
    queue->abandoned.until = 0;
}

/* A client that reconnects asks for its step again, which must then end before its later batches apply. */
static bool continue_step(batch_queue_t *queue, const session_t *session, tick_t step_until)
{
    const step_t *step = &queue->step;
    if (step_until == step->until)
        batch_queue_hand_over_step(queue, session);
    return step->session == session->serial && step_until <= step->until;
}

void batch_queue_push_step(batch_queue_t *queue, const session_t *session, tick_t step_until, tick_t next_tick)
{
    if (step_until > next_tick && !continue_step(queue, session, step_until) &&
        queue->size.batches < QUEUE_BATCHES_MAX + SPARE_STEPS)
        batch_queue_push(queue, ENTRY_STEP, session, 0, step_until);
}

void batch_queue_adopt(batch_queue_t *queue, queue_entry_t *entry, const session_t *session, tick_t step_until)
{
    entry->session = session->serial;
    if (step_until > entry->step_until && (entry->step_ticks || !continue_step(queue, session, step_until)))
        set_step(queue, entry, step_until);
}

/* A step to a tick that has already run leaves its batch to wait like any other. But if a client that has gone ran that
 * tick, nobody may be left to step, so the batch gets one tick. */
static tick_t end_of_step(const batch_queue_t *queue, const queue_entry_t *entry, tick_t next_tick, tick_t last_until)
{
    if (entry->step_ticks && entry->step_until)
        return (tick_t)MIN((uint64_t)next_tick + entry->step_ticks, last_until);
    const step_t *abandoned = &queue->abandoned;
    bool is_overtaken =
        entry->type == ENTRY_BATCH && entry->step_until > abandoned->from && entry->step_until <= abandoned->until;
    return is_overtaken ? next_tick + 1 : entry->step_until;
}

static void begin_step(batch_queue_t *queue, tick_t next_tick, tick_t last_until)
{
    size_t place = 1;
    for (queue_entry_t *entry = STAILQ_FIRST(&queue->entries); queue->steps > 0; entry = STAILQ_NEXT(entry, in_queue)) {
        tick_t until = end_of_step(queue, entry, next_tick, last_until);
        set_step(queue, entry, 0);
        const session_t *session =
            until > next_tick ? sessions_by_serial(queue->sessions, entry->name, entry->session) : NULL;
        if (session) {
            queue->step = (step_t){next_tick, until, "", session->serial, session->sender_id};
            memcpy(queue->step.name, entry->name, sizeof entry->name);
            entry->step_ticks = 0;
            queue->taken = place;
            return;
        }
        place++;
    }
}

session_t *batch_queue_stepper(const batch_queue_t *queue, tick_t next_tick)
{
    const step_t *step = &queue->step;
    return step->until > next_tick ? sessions_by_serial(queue->sessions, step->name, step->session) : NULL;
}

session_t *batch_queue_step(batch_queue_t *queue, tick_t next_tick, tick_t last_until)
{
    session_t *stepper = batch_queue_stepper(queue, next_tick);
    if (stepper)
        return stepper;
    if (queue->step.until > next_tick) {
        queue->abandoned = queue->step;
        queue->abandoned.until = next_tick;
    }
    begin_step(queue, next_tick, last_until);
    return batch_queue_stepper(queue, next_tick);
}

/* ---- A tick's share ---- */

/* A tick much larger than those before it needs fresh memory, and so costs more per command. If late ticks took all
 * that waits, each could leave more waiting for the next. */
static size_t late_share(const batch_queue_t *queue)
{
    uint64_t enough = MAX(LATE_SHARE_LEAST, queue->last_commands + queue->last_commands / LATE_GROWTH_DIVISOR);
    uint64_t commands = 0;
    size_t entries = 0;
    for (const queue_entry_t *entry = STAILQ_FIRST(&queue->entries); entry && commands < enough;
         entry = STAILQ_NEXT(entry, in_queue)) {
        commands += entry->count;
        entries++;
    }
    return entries;
}

void batch_queue_take(batch_queue_t *queue, bool is_late)
{
    queue->taken = is_late ? late_share(queue) : queue->size.batches;
}

void batch_queue_make_input(batch_queue_t *queue, const tick_batch_t *own, size_t own_count)
{
    queue->last_commands = 0;
    queue->own_count = own_count;
    queue->input.count = 0;
    for (size_t i = 0; i < own_count; i++)
        *VEC_ADD(&queue->input) = own[i];

    queue_entry_t *entry = STAILQ_FIRST(&queue->entries);
    for (size_t i = 0; i < queue->taken; i++, entry = STAILQ_NEXT(entry, in_queue)) {
        queue->last_commands += entry->count;
        if (entry->count > 0)
            *VEC_ADD(&queue->input) = (tick_batch_t){
                .commands = {zmq_msg_data(&entry->commands), zmq_msg_size(&entry->commands)},
                .count = entry->count,
                .number = entry->number,
                .client = entry->client,
            };
    }
}
