#include "tools/support/playback.h"

#include "common/base/complain.h"
#include "tools/support/connection.h"

#include <inttypes.h>
#include <stdlib.h>

int playback_start(playback_t *playback)
{
    problem_t problem;
    if (!events_parse(playback->printed_kinds ? playback->printed_kinds : "default", &playback->printed.kinds,
                      &problem))
        return complain(EXIT_USAGE, "--events: %s", problem.text);
    playback->config.workers = (unsigned)MAX(playback->workers, 1);
    playback->config.stepped = true;
    int status = private_cluster_start(&playback->config, &playback->cluster);
    if (status != EXIT_SUCCESS)
        return status;

    agro_config_t config = agro_default_config();
    config.events = playback->printed.kinds | playback->observed_kinds;
    status = connection_open(&(connection_t){.dir = playback->cluster.dir}, config, &playback->client);
    return status == EXIT_SUCCESS ? status : playback_finish(playback, status);
}

/* Nobody starts a private cluster again, so there is no waiting for it to come back. */
static const agro_message_t *take_message(playback_t *playback)
{
    const agro_message_t *message = agro_poll(playback->client, -1);
    if (message->error) {
        complain(EXIT_FAILURE, "the cluster stopped early: %s", message->error->message);
        return NULL;
    }
    if (message->type == AGRO_MESSAGE_GAP) {
        complain(EXIT_FAILURE, "events were lost, because they were not read in time");
        return NULL;
    }
    if (message->type == AGRO_MESSAGE_TICK) {
        events_print_some(stdout, message, agro_world(playback->client), playback->printed);
        if (playback->observe)
            playback->observe(playback->context, message);
    }
    return message->ack && !connection_accepted(message->ack) ? NULL : message;
}

bool playback_run_until(playback_t *playback, uint64_t next_tick)
{
    agro_client_t *client = playback->client;
    if (agro_step_until(client, next_tick, NULL) != AGRO_OK) {
        complain(EXIT_FAILURE, "%s", agro_last_error(client)->message);
        return false;
    }
    while (agro_unacknowledged(client) || agro_world(client)->next_tick < next_tick)
        if (!take_message(playback) || ferror(stdout))
            return false;
    return true;
}

bool playback_print_hash(playback_t *playback)
{
    if (agro_hash(playback->client, NULL) != AGRO_OK) {
        complain(EXIT_FAILURE, "%s", agro_last_error(playback->client)->message);
        return false;
    }
    const agro_message_t *message = take_message(playback);
    while (message && !(message->answer && message->answer->last))
        message = take_message(playback);
    if (message && message->answer->refused)
        complain(EXIT_FAILURE, "the hash was refused: %s", message->answer->detail);
    else if (message)
        printf("hash %016" PRIx64 "\n", message->answer->hash);
    return message && !message->answer->refused;
}

int playback_finish(playback_t *playback, int status)
{
    agro_close(playback->client);
    playback->client = NULL;
    int stopped = private_cluster_stop(&playback->cluster);
    return status == EXIT_SUCCESS ? stopped : status;
}
