/* Opening and closing a client. */
#include "client/lib/growth.h"
#include "client/lib/launch.h"
#include "client/lib/mirror.h"
#include "client/lib/session.h"
#include "common/base/clock.h"
#include "common/base/units.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { GOODBYE_MS = 100, LAUNCHED_WAIT_MS = 60000 };

static agro_status_t take_name(agro_client_t *client, const char *name, agro_error_t *error)
{
    uint64_t random[3];
    if (getrandom(random, sizeof random, 0) != sizeof random)
        return error_set(error, AGRO_ERROR_SYSTEM, "cannot get random numbers: %s", strerror(errno));
    client->sender_id = random[2];
    if (!name) {
        snprintf(client->name, sizeof client->name, "client-%016" PRIx64 "%016" PRIx64, random[0], random[1]);
        client->name_is_temporary = true;
        return AGRO_OK;
    }
    size_t length = 0;
    while (name[length] >= ' ' && name[length] <= '~')
        length++;
    if (name[length] || length == 0 || length >= sizeof client->name)
        return error_set(error, AGRO_ERROR_ARGUMENT, "a client's name is 1 to 63 characters of printable ASCII");
    memcpy(client->name, name, length + 1);
    return AGRO_OK;
}

static agro_status_t wait_for_cluster(agro_client_t *client, int32_t wait_ms, agro_error_t *error)
{
    int64_t deadline_ns = clock_now_ns() + wait_ms * MS_NS;
    for (;;) {
        int64_t left_ms = (deadline_ns - clock_now_ns() + MS_NS - 1) / MS_NS;
        const agro_message_t *message = agro_poll(client, wait_ms < 0 ? -1 : (int)MAX(left_ms, 0));
        if (message->type == AGRO_MESSAGE_CONNECTED) {
            client->owes_connected = true;
            return AGRO_OK;
        }
        if (message->error)
            *error = *message->error;
        else if (!client->absence.code)
            error_set(error, AGRO_ERROR_NOT_CONNECTED, "the cluster at %.400s does not answer",
                      client->transport.place);
        if (message->type == AGRO_MESSAGE_FAILED || (wait_ms > 0 && left_ms <= 0))
            return error->code;
    }
}

static agro_status_t start(agro_client_t *client, const agro_config_t *config, agro_error_t *error)
{
    if (lib_transport_open(&client->transport, config, error) != AGRO_OK ||
        take_name(client, config->name, error) != AGRO_OK || lib_session_configure(client, config, error) != AGRO_OK)
        return error->code;
    client->wanted_events = config->events;
    client->heard_events = config->events | lib_mirror_open(&client->mirror, config);
    client->unordered = config->unordered;
    client->resume_world = config->resume_world;
    client->resume_tick = config->resume_tick;
    lib_session_dial(client);
    if (client->transport.broken.code && client->transport.broken.code != AGRO_ERROR_NOT_CONNECTED) {
        *error = client->transport.broken;
        return error->code;
    }
    lib_transport_set_awake(&client->transport, true);
    return config->wait_ms ? wait_for_cluster(client, config->wait_ms, error) : AGRO_OK;
}

/* The configuration then leads to that cluster. */
static agro_status_t launch(lifeline_t *cluster, agro_config_t *config, agro_error_t *error)
{
    config->dir = cluster->dir;
    config->address = config->key_file = config->server_key_file = config->secret_key = config->server_key = NULL;
    config->wait_ms = LAUNCHED_WAIT_MS;
    return lib_launch(cluster, config, error);
}

void agro_config_init(agro_config_t *config, size_t size)
{
    agro_config_t defaults = agro_default_config();
    defaults.size = size;
    memset(config, 0, size);
    memcpy(config, &defaults, MIN(size, sizeof defaults));
}

static bool asks_only_what_is_known(const agro_config_t *config)
{
    return lib_rest_is_zero(config, offsetof(agro_config_t, reserved),
                            MIN(config->size, offsetof(agro_config_t, launch))) &&
           lib_rest_is_zero(config, offsetof(agro_config_t, reserved_too),
                            MIN(config->size, offsetof(agro_config_t, area))) &&
           lib_rest_is_zero(config, sizeof *config, config->size);
}

agro_client_t *agro_open(const agro_config_t *config, agro_error_t *error)
{
    agro_error_t unwanted;
    error = error ? error : &unwanted;
    /* A program built against an earlier header gets the defaults for fields that it does not know. */
    agro_config_t whole = agro_default_config();
    if (config && (config->size < offsetof(agro_config_t, unordered) || config->size > GROWN_BYTES_MAX)) {
        error_set(error, AGRO_ERROR_ARGUMENT, "the configuration must start as agro_default_config()");
        return NULL;
    }
    if (config && !asks_only_what_is_known(config)) {
        error_set(error, AGRO_ERROR_ARGUMENT, "the configuration sets a field that libagro " AGRO_VERSION " lacks");
        return NULL;
    }
    if (config)
        memcpy(&whole, config, MIN(config->size, sizeof whole));

    agro_client_t *client = calloc(1, sizeof *client);
    if (!client) {
        error_no_memory(error);
        return NULL;
    }
    if (whole.launch && launch(&client->cluster, &whole, error) != AGRO_OK) {
        free(client);
        return NULL;
    }
    if (start(client, &whole, error) != AGRO_OK) {
        agro_close(client);
        return NULL;
    }
    *error = (agro_error_t){AGRO_OK, ""};
    return client;
}

void agro_close(agro_client_t *client)
{
    if (!client)
        return;
    if (client->world.connected) {
        Agro__Goodbye goodbye = AGRO__GOODBYE__INIT;
        goodbye.forget = client->name_is_temporary;
        Agro__Request request = AGRO__REQUEST__INIT;
        request.body_case = AGRO__REQUEST__BODY_GOODBYE;
        request.goodbye = &goodbye;
        lib_request_send(&request, &client->transport);
        lib_transport_watch(&client->transport);
    }
    lib_transport_close(&client->transport, client->world.connected && !client->transport.broken.code ? GOODBYE_MS : 0);
    lib_batch_free(&client->batch);
    lib_unanswered_free(&client->batches);
    lib_unanswered_free(&client->questions);
    lib_events_free(&client->events);
    lib_scratch_free(&client->scratch);
    agro__reply__free_unpacked(client->welcome, NULL);
    agro__reply__free_unpacked(client->abilities, NULL);
    lib_mirror_free(&client->mirror);
    if (client->cluster.pid)
        lifeline_end(&client->cluster);
    free(client);
}

const agro_error_t *agro_last_error(const agro_client_t *client)
{
    return &client->error;
}

const agro_world_t *agro_world(const agro_client_t *client)
{
    return &client->world;
}

int agro_fd(const agro_client_t *client)
{
    return client->transport.poll_fd;
}
