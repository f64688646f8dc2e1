#include "zoneworker/step/deliver.h"

#include "common/base/inline.h"
#include "common/base/steps.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/step/fetch.h"
#include "zoneworker/step/load.h"

enum { AUDIENCE_RUN_MAX = 64 };

/* `receiver` is NULL for a broadcast. */
static void deliver(zone_t *zone, const entity_t *receiver, const message_t *message)
{
#define AS_MESSAGE_CASE(NAME, name)                                                                                    \
    case MESSAGE_##NAME:                                                                                               \
        message_##name(zone, receiver, message);                                                                       \
        break;
#define AS_BROADCAST_CASE(NAME, name)                                                                                  \
    case MESSAGE_##NAME:                                                                                               \
        message_##name(zone, message);                                                                                 \
        break;

    zone->cause = message->cause;
    switch ((message_kind_t)message->kind) {
        MESSAGES(AS_MESSAGE_CASE)
        BROADCASTS(AS_BROADCAST_CASE)
    }
}

/* Nearly all are heals, so the rule for those is laid out in the loop. */
STATIC_ALWAYS_INLINE void deliver_helps(zone_t *zone, const entity_t *receiver, const message_t *messages, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        zone->cause = messages[i].cause;
        message_helped(zone, receiver, &messages[i]);
    }
}

STATIC_ALWAYS_INLINE void deliver_run(zone_t *zone, const entity_t *receiver, const message_t *messages, size_t count)
{
    if (messages->kind == MESSAGE_HELPED) {
        deliver_helps(zone, receiver, messages, count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        deliver(zone, receiver, &messages[i]);
}

/* Takes the run of messages that share the first one's kind and audience, and returns its length. Each receiver gets
 * them all at once, while its list is in the cache; only the order at one receiver matters. */
static size_t deliver_to_audience(tables_t *tables, const message_t *messages, size_t left, const slot_t *audiences)
{
    const slot_t *audience = audiences + messages->to;
    size_t run = 1;
    size_t unsampled = sample_shift(tables) % SAMPLE_EVERY;
    while (run < MIN(left, AUDIENCE_RUN_MAX) && messages[run].audience && messages[run].to == messages->to &&
           messages[run].kind == messages->kind)
        run++;
    for (size_t i = 0, count = messages->audience; i < count; i++) {
        fetch_for_audience(tables, audience + i, count - i, run);
        const entity_t *receiver = tables_entity(tables, audience[i]);
        deliver_run(&tables->zone, receiver, messages, run);
        for (unsampled += run; unsampled >= SAMPLE_EVERY; unsampled -= SAMPLE_EVERY)
            note_load(tables, receiver);
    }
    return run;
}

void deliver_messages(step_t *step, const mailbag_t *inbox)
{
    tables_t *tables = &step->tables;
    for (size_t i = 0, count = inbox->messages.count; i < count; i++) {
        const message_t *message = &inbox->messages.at[i];
        fetch_for_messages(tables, inbox->messages.at, i, count);
        if (message->audience) {
            i += deliver_to_audience(tables, message, count - i, inbox->audiences.at) - 1;
        } else if (message->to) {
            deliver_run(&tables->zone, tables_entity(tables, message->to), message, 1);
            if (is_sampled(tables, i))
                note_load(tables, row_in(tables, message->to));
        } else {
            deliver(&tables->zone, NULL, message);
            zone_shm_heartbeat(step_shm(step));
        }
    }
    COUNT_STEPS(inbox->messages.count);
    neighbours_end_round(&step->near);
}
