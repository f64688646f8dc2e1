/* The socket that clients connect to, and who may: the run folder's owner, and over TCP the holders of listed keys. */
#ifndef COORDINATOR_CLIENTS_GATE_H
#define COORDINATOR_CLIENTS_GATE_H

#include "common/base/key_file.h"

#include <zmq.h>

typedef struct gate gate_t;

enum { ADDRESS_BYTES = 256 };

typedef struct {
    const char *listen;     /* a TCP address, or NULL */
    const key_pair_t *keys; /* the cluster's; NULL for no CURVE */
    allow_list_t allowed;   /* with `keys`; it must outlast the gate */
} gate_config_t;

/* Whether only this host can reach "tcp://HOST:PORT". */
bool gate_address_is_loopback(const char *address);

/* Binds client.sock in the working directory, which must be the locked run folder. Logs why if it returns NULL. */
gate_t *gate_open(const gate_config_t *config);

/* Gives replies that are on their way a moment to leave, and removes client.sock. */
void gate_close(gate_t *gate);

/* A ROUTER that never drops a message silently. */
void *gate_socket(const gate_t *gate);

/* The TCP address with the port that was bound, or "". */
const char *gate_address(const gate_t *gate);

/* Whether a frame that the socket received came from the holder of a read-only key. */
bool gate_is_read_only(const gate_t *gate, const zmq_msg_t *frame);

#endif
