#include "tools/support/connection.h"

#include "common/base/clock.h"
#include "common/base/complain.h"
#include "common/base/key_file.h"
#include "common/base/rundir.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LAUNCH_SECONDS = 1, WELCOME_SECONDS = 60, POLL_MS = 100, WHY_BYTES = PATH_MAX + 200 };

/* A list of addresses names several hosts, and a takeover by another host can outlast a restart on the same one. */
enum { RETURN_SECONDS = 10, LIST_RETURN_SECONDS = 30 };

/* A subcommand talks to one world, however many clients it opens. */
static _Atomic int return_seconds = RETURN_SECONDS;

static int take_keys(const connection_t *to, agro_config_t *config)
{
    if (!to->key_file && !to->server_key)
        return EXIT_SUCCESS;
    if (!to->key_file || !to->server_key || !to->address)
        return complain(EXIT_USAGE, "--key and --server-key go together, with --connect");
    bool is_literal = strlen(to->server_key) == KEY_TEXT_BYTES - 1 && access(to->server_key, F_OK) != 0;
    config->key_file = to->key_file;
    config->server_key = is_literal ? to->server_key : NULL;
    config->server_key_file = is_literal ? NULL : to->server_key;
    return EXIT_SUCCESS;
}

/* A cluster that was launched a moment ago shows no sign yet. Then it has its lock, and may take a while to listen. */
static bool may_be_starting(const connection_t *to, int64_t waited_ns)
{
    char why[WHY_BYTES];
    rundir_t dir;
    if (waited_ns < LAUNCH_SECONDS * SECOND_NS)
        return true;
    if (to->address || !rundir_open(&dir, to->dir, false, why, sizeof why))
        return false;
    bool locked = rundir_is_locked(&dir);
    rundir_close(&dir);
    return locked;
}

static int await_welcome(const connection_t *to, agro_client_t *client)
{
    int64_t start_ns = clock_now_ns();
    agro_error_t absence = {AGRO_OK, "the cluster does not answer"};
    while (clock_now_ns() - start_ns < WELCOME_SECONDS * SECOND_NS) {
        const agro_message_t *message = agro_poll(client, POLL_MS);
        if (message->type == AGRO_MESSAGE_CONNECTED)
            return EXIT_SUCCESS;
        if (message->error)
            absence = *message->error;
        if (message->type == AGRO_MESSAGE_FAILED || (absence.code && !may_be_starting(to, clock_now_ns() - start_ns)))
            break;
    }
    return complain(EXIT_FAILURE, "%s", absence.message);
}

int connection_open(const connection_t *to, agro_config_t config, agro_client_t **client)
{
    agro_error_t error;
    *client = NULL;
    config.dir = to->dir;
    config.address = to->address;
    config.wait_ms = 0;
    return_seconds = to->address && strchr(to->address, ',') ? LIST_RETURN_SECONDS : RETURN_SECONDS;
    int status = take_keys(to, &config);
    if (status != EXIT_SUCCESS)
        return status;
    *client = agro_open(&config, &error);
    if (!*client)
        return complain(error.code == AGRO_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE, "%s", error.message);
    status = await_welcome(to, *client);
    if (status != EXIT_SUCCESS) {
        agro_close(*client);
        *client = NULL;
    }
    return status;
}

const agro_message_t *connection_next(agro_client_t *client)
{
    agro_error_t absence = {AGRO_OK, "the cluster is gone"};
    int64_t seen_ns = clock_now_ns();
    for (;;) {
        bool was_connected = agro_world(client)->connected;
        const agro_message_t *message = agro_poll(client, POLL_MS);
        if (message->error)
            absence = *message->error;
        else if (message->type != AGRO_MESSAGE_NONE && message->type != AGRO_MESSAGE_CONNECTED)
            return message;
        if (was_connected || agro_world(client)->connected)
            seen_ns = clock_now_ns();
        if (message->type == AGRO_MESSAGE_FAILED || clock_now_ns() - seen_ns > return_seconds * SECOND_NS)
            break;
    }
    complain(EXIT_FAILURE, "%s%s", absence.message,
             agro_unacknowledged(client) ? "; what was sent may or may not have applied" : "");
    return NULL;
}

static void report_refusal(agro_reason_t reason, const char *detail)
{
    complain(EXIT_FAILURE, "refused: %s%s%.*s", agro_reason_name(reason), *detail ? ": " : "",
             (int)strcspn(detail, "\n"), detail);
    /* A reload gives a line for each of the file's problems. */
    while ((detail = strchr(detail, '\n')) && *++detail)
        complain(EXIT_FAILURE, "%.*s", (int)strcspn(detail, "\n"), detail);
}

static const agro_message_t *await(agro_client_t *client, agro_status_t asked, agro_message_type_t type)
{
    if (asked != AGRO_OK) {
        complain(EXIT_FAILURE, "%s", agro_last_error(client)->message);
        return NULL;
    }
    const agro_message_t *message;
    do
        message = connection_next(client);
    while (message && message->type != type);
    return message;
}

const agro_answer_t *connection_answer(agro_client_t *client, agro_status_t asked)
{
    const agro_message_t *message = await(client, asked, AGRO_MESSAGE_ANSWER);
    if (message && message->answer->refused)
        report_refusal(message->answer->refused, message->answer->detail);
    return message && !message->answer->refused ? message->answer : NULL;
}

bool connection_accepted(const agro_ack_t *ack)
{
    if (ack->lost)
        complain(EXIT_FAILURE, "the cluster came back with a new world, which did not get the batch");
    else if (ack->refused)
        report_refusal(ack->refused, ack->detail);
    else if (ack->unknown)
        complain(EXIT_FAILURE, "the batch may or may not have applied%s%s", *ack->detail ? ": " : "", ack->detail);
    return !ack->lost && !ack->refused && !ack->unknown;
}

const agro_ack_t *connection_ack(agro_client_t *client, agro_status_t sent)
{
    const agro_message_t *message = await(client, sent, AGRO_MESSAGE_ACK);
    return message && connection_accepted(message->ack) ? message->ack : NULL;
}
