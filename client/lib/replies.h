/* Turns the cluster's replies into messages for the caller. */
#ifndef CLIENT_LIB_REPLIES_H
#define CLIENT_LIB_REPLIES_H

#include "client/lib/client.h"

/* Reads one reply, if one is there. It may fill in the message, break the transport or fail the client. */
bool lib_reply_read(agro_client_t *client);

#endif
