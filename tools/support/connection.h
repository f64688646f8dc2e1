/* How subcommands find a running cluster, and wait for it. */
#ifndef TOOLS_SUPPORT_CONNECTION_H
#define TOOLS_SUPPORT_CONNECTION_H

#include "client/agro.h"
#include "common/base/options.h"

/* A zeroed one means the default run folder. */
typedef struct {
    const char *dir, *address, *key_file, *server_key;
} connection_t;

/* Rows for a table of flag_t. */
/* clang-format off */
#define DIR_FLAG(dir) {"dir", "RUN_DIR", "the cluster's run folder (AGRO_DIR, or the user's default)", .text = (dir)}
#define CONNECTION_FLAGS(to) \
    DIR_FLAG(&(to)->dir), \
    {"connect", "ADDRESS", "or an address that it listens on, such as tcp://127.0.0.1:7700, or a list with commas", .text = &(to)->address}, \
    {"key", "FILE", "with --connect: this client's secret key, from `agro keygen`", .text = &(to)->key_file}, \
    {"server-key", "KEY", "with --key: the cluster's public key, or a file that holds it", .text = &(to)->server_key}
/* clang-format on */

/* Connects with `config`, its place and keys taken from `to`. Fails if no cluster shows within a second. Returns an
 * exit status, having said what is wrong. */
int connection_open(const connection_t *to, agro_config_t config, agro_client_t **client);

/* The next TICK, ACK, ANSWER, GAP or NEW_WORLD. Waits as long as the cluster is there, and 10 s for it to come back,
 * or 30 s with a list of addresses; then, or if the client fails, says why and returns NULL. */
const agro_message_t *connection_next(agro_client_t *client);

/* The next part of an answer, passing over all else. `asked` is what the call that asked returned. NULL, having said
 * why, as above or if the question was refused. */
const agro_answer_t *connection_answer(agro_client_t *client, agro_status_t asked);

/* Likewise the next acknowledgement, unless its whole batch was refused or lost. */
const agro_ack_t *connection_ack(agro_client_t *client, agro_status_t sent);

/* False, having said why, if the whole batch was refused or lost. */
bool connection_accepted(const agro_ack_t *ack);

#endif
