/* The socket that clients connect to, and who may: the run folder's owner, and over TCP the holders of listed keys. */
#ifndef COORDINATOR_CLIENTS_ENDPOINT_H
#define COORDINATOR_CLIENTS_ENDPOINT_H

#include "common/base/key_file.h"

#include <zmq.h>

typedef struct endpoint endpoint_t;

enum { ADDRESS_BYTES = 256 };

typedef struct {
    const char *listen;     /* a TCP address, or NULL */
    const key_pair_t *keys; /* the cluster's; NULL for no CURVE */
    allow_list_t allowed;   /* with `keys`; it must outlast the endpoint */
    bool waits_for_readers; /* a client may stop reading for any time, as a step pauses for it */
    bool may_be_held;       /* the last leader may have the TCP address for a moment longer */
} endpoint_config_t;

/* Whether only this host can reach "tcp://HOST:PORT". */
bool endpoint_address_is_loopback(const char *address);

/* Binds client.sock in the working directory, which must be the locked run folder. Logs why if it returns NULL. */
endpoint_t *endpoint_open(const endpoint_config_t *config);

/* Gives replies that are on their way that long to leave, and removes client.sock. */
void endpoint_close(endpoint_t *endpoint, int linger_ms);

/* Binds the TCP address, if there is one, and lets go at once. Logs why that fails, which it does not because the
 * address is in use: that is only worth a warning, and none if `is_shared` with a leader. */
bool endpoint_try_address(const endpoint_config_t *config, bool is_shared);

/* Binds client.sock once more, after it was removed. Logs a failure. Clients stay connected, but for every fourth time,
 * when those that came by the run folder must connect again. */
void endpoint_listen_again(endpoint_t *endpoint);

/* A ROUTER that never drops a message silently. */
void *endpoint_socket(const endpoint_t *endpoint);

/* The TCP address with the port that was bound, or "". */
const char *endpoint_address(const endpoint_t *endpoint);

/* Whether a frame that the socket received came from the holder of a read-only key. */
bool endpoint_is_read_only(const endpoint_t *endpoint, const zmq_msg_t *frame);

#endif
