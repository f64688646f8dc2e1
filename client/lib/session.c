#include "client/lib/session.h"

#include "client/lib/mirror.h"
#include "common/base/units.h"

#include <string.h>

agro_status_t lib_session_configure(agro_client_t *client, const agro_config_t *config, agro_error_t *error)
{
    Agro__Area area;
    if (lib_area_pack(config->area, &area, error) != AGRO_OK)
        return error->code;
    if (config->lease_us < 0 || config->lease_us > DURATION_MAX_US)
        return error_set(error, AGRO_ERROR_ARGUMENT, "a lease lasts from 0 to %lld seconds",
                         (long long)(DURATION_MAX_US / SECOND_US));
    lib_area_set(&client->area, &area);
    client->lease_us = (uint64_t)config->lease_us;
    return AGRO_OK;
}

void lib_session_dial(agro_client_t *client)
{
    Agro__Hello hello = AGRO__HELLO__INIT;
    hello.version = PROTOCOL_VERSION;
    hello.name = client->name;
    hello.sender_id = client->sender_id;
    hello.events = client->heard_events;
    hello.world_id = client->welcome ? client->world.id : client->resume_world;
    hello.from_tick = client->welcome ? client->world.next_tick : client->resume_tick;
    hello.resume = client->welcome || client->resume_world;
    hello.last_applied = client->last_applied;
    hello.lease_us = client->lease_us;
    Agro__Area area;
    if (lib_area_shown(&client->area) && lib_area_pack(&client->area.shown, &area, &client->error) == AGRO_OK)
        hello.area = &area;
    if (client->welcome) {
        hello.starts = client->welcome->welcome->starts;
        hello.n_starts = client->welcome->welcome->n_starts;
    }
    Agro__Request request = AGRO__REQUEST__INIT;
    request.body_case = AGRO__REQUEST__BODY_HELLO;
    request.hello = &hello;

    lib_transport_dial(&client->transport);
    hello.attempt = client->transport.attempts;
    if (!lib_request_send(&request, &client->transport))
        error_no_memory(&client->transport.broken);
}

static agro_world_t world_of(const Agro__Welcome *welcome)
{
    return (agro_world_t){
        .id = welcome->world_id,
        .tick_us = welcome->tick_us,
        .next_tick = welcome->next_tick,
        .connected_tick = welcome->next_tick,
        .last_batch = welcome->last_batch,
        .replay_until = welcome->replay_until,
        .templates = (const char *const *)welcome->templates,
        .template_count = welcome->n_templates,
        .factions = (const char *const *)welcome->factions,
        .faction_count = welcome->n_factions,
        .connected = true,
        .stepped = welcome->stepped,
        .read_only = welcome->read_only,
        .abilities = (const char *const *)welcome->abilities,
        .ability_count = welcome->n_abilities,
        .lease_kept = welcome->lease_kept,
    };
}

/* A step stops with its session. A repeat of its batch applies nothing, but steps. */
void lib_session_finish_step(agro_client_t *client)
{
    Agro__Batch batch = AGRO__BATCH__INIT;
    batch.number = client->begun_step.number;
    batch.step_until = client->begun_step.until;
    Agro__Request request = AGRO__REQUEST__INIT;
    request.body_case = AGRO__REQUEST__BODY_BATCH;
    request.batch = &batch;
    if (batch.step_until > client->world.connected_tick && !lib_request_send(&request, &client->transport))
        error_no_memory(&client->transport.broken);
}

static void send_again(agro_client_t *client)
{
    lib_session_finish_step(client);
    for (lib_letter_t *batch = client->batches.first; batch; batch = batch->next)
        if (batch->key > client->lost_until)
            lib_letter_send(batch, &client->transport);
    for (lib_letter_t *question = client->questions.first; question; question = question->next)
        lib_letter_send(question, &client->transport);
}

void lib_session_welcome(agro_client_t *client, Agro__Reply *reply)
{
    const Agro__Welcome *welcome = reply->welcome;
    bool again = client->welcome != NULL;
    uint64_t expected_world = again ? client->world.id : client->resume_world;
    uint64_t resume_tick = again ? client->world.next_tick : client->resume_tick;
    uint64_t last_used = MAX(welcome->last_queued, welcome->last_batch);

    agro__reply__free_unpacked(client->welcome, NULL);
    client->welcome = reply;
    client->world = world_of(welcome);
    client->world.area = lib_area_shown(&client->area);
    if ((client->world.area && !welcome->has_area) || client->lease_us != welcome->lease_us) {
        error_set(&client->failure, AGRO_ERROR_DENIED, "the cluster's release has neither areas nor leases");
        return;
    }
    if (welcome->world_id == expected_world) {
        client->world.next_tick = MIN(resume_tick, welcome->next_tick);
        if (welcome->reloaded_before > resume_tick)
            lib_mirror_dump_again(&client->mirror);
        /* Batches sent again would pass for repeats of that client's. */
        if (again && !welcome->read_only && last_used > client->last_number) {
            error_set(&client->failure, AGRO_ERROR_REPLACED, "another client has used the name '%s'", client->name);
            return;
        }
    } else if (again || expected_world) {
        client->owes_new_world = true;
        lib_mirror_lose_track(&client->mirror, true);
        client->lost_until = client->last_number;
        client->last_applied = client->step_until = client->begun_step.until = 0;
    }
    client->last_number = MAX(client->last_number, last_used);
    client->owes_connected = true;
    client->absence.code = AGRO_OK;
    lib_transport_note_welcome(&client->transport);
    send_again(client);
}

bool lib_session_end(agro_client_t *client)
{
    const agro_error_t *cause = &client->transport.broken;
    if (!client->failure.code && (cause->code == AGRO_ERROR_DENIED || cause->code == AGRO_ERROR_ARGUMENT))
        client->failure = *cause;
    if (!client->failure.code && client->cluster.pid && lifeline_has_ended(&client->cluster))
        error_set(&client->failure, AGRO_ERROR_NOT_CONNECTED,
                  "the cluster that was launched has ended; its standard error may say why");
    bool is_news = !client->failure.code && !client->transport.in_doubt &&
                   (client->absence.code != cause->code || strcmp(client->absence.message, cause->message) != 0);
    if (!client->transport.in_doubt)
        client->absence = *cause;
    client->world.connected = false;
    lib_transport_hang_up(&client->transport, !client->failure.code);
    return is_news;
}
