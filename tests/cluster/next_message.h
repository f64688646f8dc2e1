/* How tests of libagro wait for it. */
#ifndef TESTS_CLUSTER_NEXT_MESSAGE_H
#define TESTS_CLUSTER_NEXT_MESSAGE_H

#include "client/agro.h"
#include "tests/support/unit.h"

#include <poll.h>

enum { PATIENCE_MS = 60000 };

/* Waits only on the descriptor, as a game's loop would: a lost wake-up fails the test. */
static inline const agro_message_t *next_message(agro_client_t *client)
{
    const agro_message_t *message;
    do {
        assert_int_equal(poll(&(struct pollfd){agro_fd(client), POLLIN, 0}, 1, PATIENCE_MS), 1);
        message = agro_poll(client, 0);
    } while (message->type == AGRO_MESSAGE_NONE);
    return message;
}

#endif
