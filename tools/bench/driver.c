/* Turns commands into batches, and replies into totals. */
#include "tools/bench/driver.h"

#include "tools/support/connection.h"

bool driver_open(driver_t *driver, const char *run_dir, const char *addresses, bool tidy_ids)
{
    *driver = (driver_t){.has_tidy_ids = tidy_ids};
    agro_config_t config = agro_default_config();
    config.unordered = true;
    connection_t to = *addresses ? (connection_t){.address = addresses} : (connection_t){.dir = run_dir};
    return connection_open(&to, config, &driver->client) == EXIT_SUCCESS;
}

void driver_close(driver_t *driver)
{
    agro_close(driver->client);
    VEC_FREE(&driver->totals.commit_ns);
}

void driver_reset_totals(driver_t *driver)
{
    VEC_FREE(&driver->totals.commit_ns);
    driver->totals = (driver_totals_t){0};
}

static void count_events(driver_totals_t *totals, const agro_message_t *message)
{
    totals->events += message->event_count;
    for (size_t i = 0; i < message->event_count; i++) {
        const agro_event_t *event = &message->events[i];
        totals->deaths += event->kind == AGRO_EVENT_DIED;
        totals->health_restored += event->kind == AGRO_EVENT_HEALED ? (uint64_t)event->amount : 0;
    }
}

static void time_tick(driver_t *driver)
{
    int64_t now_ns = clock_now_ns();
    driver->longest_pause_ns = MAX(driver->longest_pause_ns, now_ns - driver->ticked_ns);
    driver->ticked_ns = now_ns;
}

/* A run that loses a batch, an event or unasked its connection has measured something else, and so fails. */
static bool take(driver_t *driver, const agro_message_t *message)
{
    switch (message->type) {
    case AGRO_MESSAGE_TICK:
        count_events(&driver->totals, message);
        time_tick(driver);
        return true;
    case AGRO_MESSAGE_ACK:
        *VEC_ADD(&driver->totals.commit_ns) = clock_now_ns();
        driver->totals.refused += message->ack->refusal_count;
        return connection_accepted(message->ack);
    case AGRO_MESSAGE_ANSWER:
        return !message->answer->refused || complain(false, "refused: %s", message->answer->detail);
    case AGRO_MESSAGE_CONNECTED:
        driver->reconnections++;
        return true;
    case AGRO_MESSAGE_GAP:
    case AGRO_MESSAGE_NEW_WORLD:
        return complain(false, "events were lost during the run");
    case AGRO_MESSAGE_DISCONNECTED:
        return driver->may_reconnect || complain(false, "%s", message->error->message);
    case AGRO_MESSAGE_FAILED:
        return complain(false, "%s", message->error->message);
    default:
        return true;
    }
}

static bool take_next(driver_t *driver)
{
    const agro_message_t *message = connection_next(driver->client);
    return message && take(driver, message);
}

static void add_command(const driver_t *driver, const workload_command_t *command)
{
    agro_client_t *client = driver->client;
    uint64_t id = play_id(driver->has_tidy_ids, command->id);
    if (command->op == OP_SPAWN) {
        agro_spawn(client, id, command->role == ROLE_NPC ? "npc" : "player", command->x, command->y);
        agro_with(client, AGRO_OPTION_MAX_HP, command->max_hp);
        agro_with(client, AGRO_OPTION_HP, command->amount);
    } else {
        agro_command(client, (agro_op_t)command->op, id, play_id(driver->has_tidy_ids, command->source),
                     command->amount, command->x, command->y);
    }
    if (command->instance)
        agro_with(client, AGRO_OPTION_INSTANCE, command->instance);
}

bool driver_send(driver_t *driver, const workload_commands_t *commands)
{
    agro_client_t *client = driver->client;
    for (size_t i = 0; i < commands->count; i++)
        add_command(driver, &commands->at[i]);
    driver->totals.commands += commands->count;
    for (;;) {
        agro_status_t status = agro_world(client)->stepped ? agro_step(client, 1, NULL) : agro_send(client, NULL);
        if (status != AGRO_ERROR_BUSY)
            return status == AGRO_OK || complain(false, "%s", agro_last_error(client)->message);
        if (!take_next(driver))
            return false;
    }
}

bool driver_await(driver_t *driver, size_t in_flight)
{
    while (agro_unacknowledged(driver->client) > in_flight)
        if (!take_next(driver))
            return false;
    return true;
}

bool driver_receive_until(driver_t *driver, int64_t until_ns)
{
    for (int64_t now_ns = clock_now_ns(); now_ns < until_ns; now_ns = clock_now_ns())
        if (!take(driver, agro_poll(driver->client, (int)((until_ns - now_ns + MS_NS - 1) / MS_NS))))
            return false;
    return true;
}

bool driver_hash(driver_t *driver, uint64_t *hash)
{
    const agro_answer_t *answer = connection_answer(driver->client, agro_hash(driver->client, NULL));
    while (answer && !answer->last)
        answer = connection_answer(driver->client, AGRO_OK);
    if (answer)
        *hash = answer->hash;
    return answer != NULL;
}
