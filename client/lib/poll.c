/* agro_poll: the one place where a client moves on, by reading, reconnecting or waiting. */
#include "client/lib/replies.h"
#include "client/lib/session.h"
#include "common/base/clock.h"

#include <poll.h>

static bool pay_what_is_owed(agro_client_t *client)
{
    const lib_letter_t *oldest = client->batches.first;
    if (client->owes_connected) {
        client->owes_connected = false;
        client->message.type = AGRO_MESSAGE_CONNECTED;
    } else if (client->owes_new_world) {
        client->owes_new_world = false;
        client->message.type = AGRO_MESSAGE_NEW_WORLD;
    } else if (oldest && oldest->key <= client->lost_until) {
        client->ack = (agro_ack_t){.number = oldest->key, .lost = true, .detail = "the cluster lost its world"};
        client->message = (agro_message_t){.type = AGRO_MESSAGE_ACK, .ack = &client->ack};
        lib_unanswered_remove(&client->batches, oldest->key);
    }
    return client->message.type != AGRO_MESSAGE_NONE;
}

/* Does one thing that needs no waiting, which may fill in the message. False if there is none. */
static bool advance(agro_client_t *client)
{
    lib_transport_t *transport = &client->transport;
    if (client->failure.code) {
        lib_session_end(client);
        client->message = (agro_message_t){.type = AGRO_MESSAGE_FAILED, .error = &client->failure};
        return true;
    }
    /* Replies come before news of a broken transport: a cluster that stops sends its last acknowledgements first. */
    if (pay_what_is_owed(client) || lib_reply_read(client))
        return true;
    if (transport->broken.code) {
        if (lib_session_end(client))
            client->message = (agro_message_t){.type = AGRO_MESSAGE_DISCONNECTED, .error = &client->absence};
        return true;
    }
    if (lib_transport_is_due(transport)) {
        lib_session_dial(client);
        return true;
    }
    lib_transport_watch(transport);
    /* A stepped world that has run no tick has no news to repeat. */
    bool awaits_reply = client->batches.first || client->questions.first;
    lib_transport_check_silence(transport, client->world.connected && !client->world.next_tick && !awaits_reply);
    return transport->broken.code != AGRO_OK;
}

const agro_message_t *agro_poll(agro_client_t *client, int timeout_ms)
{
    int64_t deadline_ns = timeout_ms > 0 ? clock_now_ns() + timeout_ms * MS_NS : 0;
    client->message = (agro_message_t){0};
    while (client->message.type == AGRO_MESSAGE_NONE) {
        if (advance(client))
            continue;
        lib_transport_set_awake(&client->transport, false);
        int left_ms = timeout_ms > 0 ? (int)((deadline_ns - clock_now_ns() + MS_NS - 1) / MS_NS) : timeout_ms;
        struct pollfd anything = {.fd = client->transport.poll_fd, .events = POLLIN};
        if ((timeout_ms >= 0 && left_ms <= 0) || poll(&anything, 1, left_ms) <= 0)
            return &client->message;
    }
    lib_transport_set_awake(&client->transport, true);
    return &client->message;
}
