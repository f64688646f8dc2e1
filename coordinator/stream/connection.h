/* Connects to the NATS servers of an address, with the credentials and certificates that it or the environment gives.
 */
#ifndef COORDINATOR_STREAM_CONNECTION_H
#define COORDINATOR_STREAM_CONNECTION_H

#include "coordinator/store/waits.h"
#include "coordinator/stream/address.h"

#include <nats/nats.h>

/* Waits while no server can be reached, and from then on reconnects by itself. Logs why if it returns NULL. */
natsConnection *stream_connect(const stream_address_t *address, waits_t *waits);

/* Takes NULL. Nothing else of the library may be left. */
void stream_disconnect(natsConnection *connection);

/* The library's words for this thread's last failure. */
const char *stream_explain(natsStatus status);

#endif
