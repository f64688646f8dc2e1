/* One client's books: each batch must be acknowledged exactly once, in its tick. At most one is open at a time. */
#ifndef TESTS_PLAY_LEDGER_H
#define TESTS_PLAY_LEDGER_H

#include "client/agro.h"

typedef struct {
    uint64_t sent, acknowledged; /* the numbers of the latest batches */
    uint64_t tick;               /* that the latest was sent for */
} play_ledger_t;

/* Enters any message of that client. Returns what is wrong with it, or NULL. */
const char *play_ledger_enter(play_ledger_t *ledger, const agro_client_t *client, const agro_message_t *message);

#endif
