#include "client/lib/replies.h"

#include "client/lib/answers.h"
#include "client/lib/mirror.h"
#include "client/lib/session.h"
#include "common/base/units.h"

static void fail_to_read(agro_client_t *client, const char *what)
{
    error_set(&client->failure, AGRO_ERROR_PROTOCOL,
              "cannot read %s from the cluster: it is damaged, or memory ran out", what);
}

static bool next_frame(agro_client_t *client, zmq_msg_t *frame)
{
    return zmq_msg_more(frame) && lib_transport_receive(&client->transport, frame);
}

static void read_welcome(agro_client_t *client, zmq_msg_t *frame)
{
    /* Unpacked once more, into memory that outlasts the next agro_poll. */
    Agro__Reply *kept = agro__reply__unpack(NULL, zmq_msg_size(frame), zmq_msg_data(frame));
    if (kept && kept->welcome->tick_us != 0) {
        lib_session_welcome(client, kept);
        return;
    }
    agro__reply__free_unpacked(kept, NULL);
    fail_to_read(client, "a welcome");
}

static void read_abilities(agro_client_t *client, zmq_msg_t *frame)
{
    Agro__Reply *kept = agro__reply__unpack(NULL, zmq_msg_size(frame), zmq_msg_data(frame));
    if (!kept) {
        fail_to_read(client, "the names of abilities");
        return;
    }
    agro__reply__free_unpacked(client->abilities, NULL);
    client->abilities = kept;
    client->world.abilities = (const char *const *)kept->abilities->names;
    client->world.ability_count = kept->abilities->n_names;
}

static void read_tick(agro_client_t *client, uint64_t tick, zmq_msg_t *frame)
{
    /* The cluster repeats its last tick as a sign of life. */
    if (tick < client->world.next_tick)
        return;
    lib_events_t *events = &client->events;
    events->count = 0;
    bool read = true;
    while (read && next_frame(client, frame)) {
        lib_scratch_reset(&client->scratch);
        const Agro__Events *columns =
            lib_scratch_unpack(&client->scratch, &agro__events__descriptor, zmq_msg_data(frame), zmq_msg_size(frame));
        read = columns && lib_events_add(events, columns, client->heard_events) == AGRO_OK;
    }
    read = read && lib_mirror_hear(client, tick, events->at, events->count);
    if (client->heard_events != client->wanted_events)
        lib_events_keep(events, client->wanted_events);
    if (!read || (!client->unordered && !lib_events_sort(events))) {
        fail_to_read(client, "a tick's events");
        return;
    }
    client->world.next_tick = tick + 1;
    client->message =
        (agro_message_t){.type = AGRO_MESSAGE_TICK, .tick = tick, .events = events->at, .event_count = events->count};
}

static void note_step(agro_client_t *client, const lib_letter_t *batch, const Agro__Ack *ack)
{
    uint64_t until = batch->step_ticks && ack->tick ? ack->tick + batch->step_ticks : batch->step_until;
    /* A step that can never run must not hide later ones that can. */
    if (until <= client->begun_step.until || ack->refused == AGRO__REASON__REASON_OUT_OF_RANGE)
        return;
    client->begun_step.number = ack->number;
    client->begun_step.until = until;
    client->step_until = MAX(client->step_until, until);
    /* If the batch was sent twice, the cluster may know only the earlier end. */
    if (until > batch->step_until)
        lib_session_finish_step(client);
}

static void read_ack(agro_client_t *client, const Agro__Ack *ack)
{
    size_t count = ack->n_refused_command;
    agro_refusal_t *refusals = lib_scratch_take(&client->scratch, count * sizeof *refusals);
    if (!refusals || ack->n_refused_reason != count) {
        fail_to_read(client, "an acknowledgement");
        return;
    }
    /* A batch that was sent twice may be acknowledged twice. */
    const lib_letter_t *batch = lib_unanswered_find(&client->batches, ack->number);
    if (!batch)
        return;
    note_step(client, batch, ack);
    lib_unanswered_remove(&client->batches, ack->number);
    for (size_t i = 0; i < count; i++)
        refusals[i] = (agro_refusal_t){ack->refused_command[i], (agro_reason_t)ack->refused_reason[i]};
    if (!ack->refused && !ack->unknown) {
        client->world.last_batch = MAX(client->world.last_batch, ack->number);
        client->last_applied = MAX(client->last_applied, ack->number);
    }
    client->ack = (agro_ack_t){.number = ack->number,
                               .tick = ack->tick,
                               .refusals = refusals,
                               .refusal_count = count,
                               .detail = ack->detail,
                               .refused = (agro_reason_t)ack->refused,
                               .repeated = ack->repeated,
                               .unknown = ack->unknown};
    client->message = (agro_message_t){.type = AGRO_MESSAGE_ACK, .ack = &client->ack};
}

static void read_gap(agro_client_t *client, const Agro__Gap *gap)
{
    if (gap->next_tick <= client->world.next_tick)
        return;
    client->world.next_tick = gap->next_tick;
    lib_mirror_lose_track(&client->mirror, false);
    /* A client that wants no events has missed none, but may be waiting for a step to end. */
    if (client->wanted_events)
        client->message = (agro_message_t){.type = AGRO_MESSAGE_GAP, .tick = gap->from_tick};
    else
        client->message = (agro_message_t){.type = AGRO_MESSAGE_TICK, .tick = gap->next_tick - 1};
}

static bool take_area(agro_client_t *client, const lib_letter_t *watch)
{
    zmq_msg_t *sent = (zmq_msg_t *)&watch->request;
    const Agro__Request *request =
        lib_scratch_unpack(&client->scratch, &agro__request__descriptor, zmq_msg_data(sent), zmq_msg_size(sent));
    if (!request)
        return false;
    lib_area_set(&client->area, request->question->watch);
    client->world.area = lib_area_shown(&client->area);
    lib_mirror_change_area(client);
    return true;
}

static void read_answer(agro_client_t *client, const Agro__Answer *answer, zmq_msg_t *frame)
{
    const lib_letter_t *question = lib_unanswered_find(&client->questions, answer->tag);
    if (!question)
        return;
    if (question->watch && !answer->refused && !take_area(client, question)) {
        fail_to_read(client, "an answer");
        return;
    }
    lib_contents_t contents = {0};
    while (next_frame(client, frame)) {
        if (!(question->survey ? lib_contents_add_picture : lib_contents_add_entities)(
                &contents, &client->scratch, zmq_msg_data(frame), zmq_msg_size(frame))) {
            fail_to_read(client, "an answer");
            return;
        }
    }
    client->answer = (agro_answer_t){.tag = answer->tag,
                                     .next_tick = answer->next_tick,
                                     .hash = answer->hash,
                                     .entities = contents.entities,
                                     .entity_count = contents.entity_count,
                                     .pictures = contents.pictures,
                                     .picture_count = contents.picture_count,
                                     .detail = answer->detail,
                                     .refused = (agro_reason_t)answer->refused,
                                     .first = answer->first,
                                     .last = answer->last || answer->refused};
    lib_asker_t asker = question->asker;
    if (client->answer.last)
        lib_unanswered_remove(&client->questions, answer->tag);
    if (asker == ASKED_BY_GAME)
        client->message = (agro_message_t){.type = AGRO_MESSAGE_ANSWER, .answer = &client->answer};
    else if (lib_mirror_load(client, &client->answer, asker == ASKED_FOR_ROUND))
        client->message = (agro_message_t){.type = AGRO_MESSAGE_MIRROR,
                                           .changes = client->mirror.changes.at,
                                           .change_count = client->mirror.changes.count};
    else
        fail_to_read(client, "a dump for the mirror");
}

static void read_error(agro_client_t *client, const Agro__Error *error)
{
    unsigned reason = error->reason;
    bool will_pass = reason == REASON_TOO_SLOW || reason == REASON_HELLO_NEEDED || reason == REASON_TOO_MANY_CLIENTS;
    if (reason == REASON_REPLACED)
        error_set(&client->failure, AGRO_ERROR_REPLACED, "another client took the name '%s'", client->name);
    else
        error_set(will_pass ? &client->transport.broken : &client->failure,
                  will_pass ? AGRO_ERROR_NOT_CONNECTED : AGRO_ERROR_DENIED, "the cluster ended the session: %s: %.400s",
                  reason_name(reason), error->detail);
}

static void read_reply(agro_client_t *client, const Agro__Reply *reply, zmq_msg_t *frame)
{
    if (reply->body_case == AGRO__REPLY__BODY_ERROR)
        read_error(client, reply->error);
    else if (reply->body_case == AGRO__REPLY__BODY_WELCOME)
        read_welcome(client, frame);
    else if (!client->world.connected)
        return;
    else if (reply->body_case == AGRO__REPLY__BODY_TICK)
        read_tick(client, reply->tick->tick, frame);
    else if (reply->body_case == AGRO__REPLY__BODY_ACK)
        read_ack(client, reply->ack);
    else if (reply->body_case == AGRO__REPLY__BODY_GAP)
        read_gap(client, reply->gap);
    else if (reply->body_case == AGRO__REPLY__BODY_ANSWER)
        read_answer(client, reply->answer, frame);
    else if (reply->body_case == AGRO__REPLY__BODY_ABILITIES)
        read_abilities(client, frame);
    else if (reply->body_case == AGRO__REPLY__BODY_RELOADED)
        lib_mirror_dump_again(&client->mirror);
}

bool lib_reply_read(agro_client_t *client)
{
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    bool received = lib_transport_receive(&client->transport, &frame);
    if (received) {
        lib_scratch_reset(&client->scratch);
        const Agro__Reply *reply =
            lib_scratch_unpack(&client->scratch, &agro__reply__descriptor, zmq_msg_data(&frame), zmq_msg_size(&frame));
        if (reply)
            read_reply(client, reply, &frame);
        else
            fail_to_read(client, "a reply");
        while (next_frame(client, &frame))
            continue;
        lib_mirror_ask(client);
    }
    zmq_msg_close(&frame);
    return received;
}
