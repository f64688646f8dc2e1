#include "tests/soak/clients.h"

#include "common/base/clock.h"

#include <poll.h>
#include <signal.h>
#include <string.h>

enum { POLL_MS = 5, GRUNT_ID = SOAK_FIXTURES, NOBODY_ID, WITNESS_COLUMNS = 6 };

static soak_findings_t *findings_of(const soak_clients_t *clients)
{
    return clients->ledger->findings;
}

static bool call(const soak_clients_t *clients, const agro_client_t *client, agro_status_t status)
{
    return status == AGRO_OK || soak_fault(findings_of(clients), "a call failed: %s", agro_last_error(client)->message);
}

static agro_client_t *connect_as(const soak_clients_t *clients, const char *name, uint64_t events)
{
    agro_config_t config = agro_default_config();
    config.dir = clients->rig->run_dir;
    config.name = name;
    config.events = events;
    config.wait_ms = RIG_WAIT_MS;
    agro_error_t error;
    agro_client_t *client = agro_open(&config, &error);
    if (!client)
        soak_fault(findings_of(clients), "'%s' cannot connect: %s", name, error.message);
    return client;
}

bool soak_open_game(soak_clients_t *clients, unsigned game)
{
    soak_game_t *games = clients->games;
    games[game] = (soak_game_t){.client = connect_as(clients, game == GAME_LONER ? "loner" : "rival", 0),
                                .sender = ++clients->last_sender};
    if (games[GAME_RIVAL].client && games[GAME_OTHER_RIVAL].client)
        games[GAME_RIVAL].is_contested = games[GAME_OTHER_RIVAL].is_contested = true;
    return games[game].client != NULL;
}

/* The witnesses stand all over the field, so that every zone has some. */
bool soak_clients_open(soak_clients_t *clients)
{
    agro_client_t *auditor = clients->auditor = connect_as(clients, "auditor", AGRO_EVENT_BIT(AGRO_EVENT_DAMAGED));
    if (!auditor || !soak_open_game(clients, GAME_LONER))
        return false;
    int32_t spacing = CAMPS_FIELD_SIDE / WITNESS_COLUMNS;
    for (int32_t i = 0; i < LEDGER_WITNESSES; i++) {
        agro_spawn(auditor, (uint64_t)i + 1, "witness", i % WITNESS_COLUMNS * spacing, i / WITNESS_COLUMNS * spacing);
        agro_with(auditor, AGRO_OPTION_MAX_HP, LEDGER_WITNESS_HP);
    }
    agro_spawn(auditor, GRUNT_ID, "grunt", -CAMPS_FIELD_SIDE, 0);
    return soak_step(clients) && soak_settle(clients);
}

void soak_clients_close(soak_clients_t *clients)
{
    agro_close(clients->auditor);
    for (size_t i = 0; i < GAME_COUNT; i++)
        agro_close(clients->games[i].client);
}

/* ---- Sending ---- */

static bool send_batch(soak_clients_t *clients, agro_client_t *client, bool asks_for_tick, uint64_t *number)
{
    return call(clients, client,
                asks_for_tick ? agro_step_until(client, ++clients->ticks_asked, number) : agro_send(client, number));
}

bool soak_send(soak_clients_t *clients, unsigned game, camps_work_t work, bool has_bad_row)
{
    agro_client_t *client = clients->games[game].client;
    ledger_entry_t *entry = ledger_open_entry(clients->ledger);
    entry->sender = clients->games[game].sender;
    agro_damage(client, 0, entry->witness, (int64_t)entry->serial);
    entry->note = camps_add_change(clients->camps, client, work);
    entry->sure_rows = agro_batch_size(client);
    camps_add_action(clients->camps, client, entry->note);
    if (has_bad_row) {
        entry->bad_row = agro_batch_size(client);
        agro_vanish(client, NOBODY_ID);
    }
    int64_t fade_us = (int64_t)(LEDGER_FADE_TICKS * agro_world(client)->tick_us);
    agro_fade(client, entry->witness, (int64_t)entry->serial, fade_us);
    bool asks_for_tick = clients->games[game].asks_for_tick;
    clients->games[game].asks_for_tick = false;
    return send_batch(clients, client, asks_for_tick, &entry->number);
}

bool soak_step(soak_clients_t *clients)
{
    return send_batch(clients, clients->auditor, !clients->rig->is_real_time, NULL);
}

bool soak_note_request(soak_clients_t *clients, agro_status_t asked)
{
    clients->open_requests++;
    clients->refused = AGRO_REASON_NONE;
    return call(clients, clients->auditor, asked);
}

/* ---- Reading ---- */

static void read_answer(soak_clients_t *clients, const agro_answer_t *answer)
{
    for (size_t i = 0; i < answer->entity_count; i++) {
        const agro_entity_t *entity = answer->entities[i];
        if (entity->id == GRUNT_ID)
            clients->grunt_max_hp = entity->max_hp;
        else if (entity->id - 1 < LEDGER_WITNESSES)
            clients->witnesses[entity->id - 1] = (ledger_witness_t){entity->hp, entity->fade, entity->fade_until};
    }
    clients->open_requests -= answer->last;
    clients->refused = answer->refused;
    clients->hash = answer->hash;
    clients->answer_tick = answer->next_tick;
    findings_of(clients)->refused_requests += answer->refused != AGRO_REASON_NONE;
    if (answer->refused && answer->refused != AGRO_REASON_NO_MEMORY)
        soak_fault(findings_of(clients), "a request is refused as %s: %s", agro_reason_name(answer->refused),
                   answer->detail);
}

/* NULL once nothing more waits, or after a fault. */
static const agro_message_t *next_message(const soak_clients_t *clients, agro_client_t *client, bool is_contested)
{
    const agro_message_t *message = agro_poll(client, 0);
    if (message->type == AGRO_MESSAGE_NEW_WORLD)
        soak_fault(findings_of(clients), "the cluster lost its world");
    if (message->type == AGRO_MESSAGE_FAILED && !(is_contested && message->error->code == AGRO_ERROR_REPLACED))
        soak_fault(findings_of(clients), "a client failed: %s", message->error->message);
    return message->type == AGRO_MESSAGE_NONE || findings_of(clients)->fault[0] ? NULL : message;
}

static void poll_auditor(soak_clients_t *clients)
{
    for (const agro_message_t *message; (message = next_message(clients, clients->auditor, false));) {
        for (size_t i = 0; i < message->event_count; i++)
            ledger_note_event(clients->ledger, message->tick, &message->events[i]);
        if (message->type == AGRO_MESSAGE_GAP)
            ledger_note_gap(clients->ledger, (ledger_gap_t){message->tick, agro_world(clients->auditor)->next_tick});
        if (message->answer)
            read_answer(clients, message->answer);
        const agro_ack_t *ack = message->ack;
        if (ack && (ack->refused || ack->refusal_count || ack->lost || ack->unknown))
            soak_fault(findings_of(clients), "a batch of the auditor did not plainly apply: %s", ack->detail);
    }
}

static void poll_game(soak_clients_t *clients, soak_game_t *game)
{
    for (const agro_message_t *message; (message = next_message(clients, game->client, game->is_contested));) {
        if (message->ack)
            ledger_note_ack(clients->ledger, game->sender, game->is_contested, message->ack);
        if (message->type != AGRO_MESSAGE_FAILED)
            continue;
        findings_of(clients)->replaced++;
        ledger_note_replaced(clients->ledger, game->sender);
        agro_close(game->client);
        *game = (soak_game_t){0};
        return;
    }
}

static bool is_awake(const soak_game_t *game)
{
    return game->client && !game->is_hung;
}

/* By the ledger, and not by the library's own count. */
static bool awaits_ack(const soak_clients_t *clients, const soak_game_t *game)
{
    for (size_t i = 0; i < LEDGER_WITNESSES; i++)
        if (clients->ledger->open[i].sender == game->sender && clients->ledger->open[i].claim == CLAIM_NONE_YET)
            return true;
    return false;
}

bool soak_settle(soak_clients_t *clients)
{
    soak_findings_t *findings = findings_of(clients);
    for (int64_t deadline_ns = clock_now_ns() + RIG_WAIT_MS * MS_NS; !findings->fault[0];) {
        struct pollfd waits[GAME_COUNT + 1] = {{agro_fd(clients->auditor), POLLIN, 0}};
        nfds_t wait_count = 1;
        bool needs_ack = false, needs_tick = false;
        poll_auditor(clients);
        for (soak_game_t *game = clients->games; game < clients->games + GAME_COUNT; game++) {
            if (is_awake(game))
                poll_game(clients, game);
            if (!is_awake(game))
                continue;
            waits[wait_count++] = (struct pollfd){agro_fd(game->client), POLLIN, 0};
            needs_ack |= awaits_ack(clients, game);
            needs_tick |= awaits_ack(clients, game) && agro_world(game->client)->connected;
        }
        bool is_stepping = agro_unacknowledged(clients->auditor) > 0;
        bool shares_name = is_awake(&clients->games[GAME_RIVAL]) && is_awake(&clients->games[GAME_OTHER_RIVAL]);
        if (!needs_ack && !is_stepping && !shares_name && !clients->open_requests)
            break;
        if (play_rig_has_ended(clients->rig))
            return (clients->rig->crash && clients->rig->status == SIGKILL) ||
                   soak_fault(findings, "the cluster ended by itself: wait status %d", clients->rig->status);
        if (clock_now_ns() > deadline_ns)
            return soak_fault(findings, "%s", shares_name ? "two clients keep one name" : "an answer never comes");
        /* A batch that came just after a step waits for another. */
        if (poll(waits, wait_count, POLL_MS) == 0 && needs_tick && !is_stepping && !clients->rig->crash)
            soak_step(clients);
    }
    return !findings->fault[0];
}

bool soak_dump_fixtures(soak_clients_t *clients)
{
    uint64_t ids[SOAK_FIXTURES];
    for (size_t i = 0; i < SOAK_FIXTURES; i++)
        ids[i] = i + 1;
    memset(clients->witnesses, 0, sizeof clients->witnesses);
    if (!soak_step(clients) || !soak_settle(clients) ||
        !soak_note_request(clients, agro_dump(clients->auditor, ids, SOAK_FIXTURES, NULL)) || !soak_settle(clients))
        return false;
    return !clients->refused || soak_fault(findings_of(clients), "no memory is kept for a dump of a few entities");
}
