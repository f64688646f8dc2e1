/* Sessions: each connection starts with Hello, and takes up where the last one broke off. */
#ifndef CLIENT_LIB_SESSION_H
#define CLIENT_LIB_SESSION_H

#include "client/lib/client.h"

/* Takes the area and the lease, which every Hello carries. */
agro_status_t lib_session_configure(agro_client_t *client, const agro_config_t *config, agro_error_t *error);

/* Starts an attempt to connect, with a Hello. */
void lib_session_dial(agro_client_t *client);

/* Takes over `reply`, a Welcome from the default allocator, and sends again what is unanswered. */
void lib_session_welcome(agro_client_t *client, Agro__Reply *reply);

/* Asks again for the step of client->begun_step. */
void lib_session_finish_step(agro_client_t *client);

/* After the transport broke or the client failed. Returns whether the caller should hear of a disconnection. */
bool lib_session_end(agro_client_t *client);

#endif
