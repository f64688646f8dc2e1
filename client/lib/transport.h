/* One connection to the cluster at a time, and the descriptor that says when to look at it.
 * ZeroMQ never reconnects here by itself: it would send queued batches ahead of a new Hello. Each attempt gets a fresh
 * socket instead. */
#ifndef CLIENT_LIB_TRANSPORT_H
#define CLIENT_LIB_TRANSPORT_H

#include "client/agro.h"
#include "client/lib/credentials.h"
#include "client/lib/places.h"
#include "common/base/rundir.h"

#include <zmq.h>

typedef struct {
    void *context;
    void *socket, *monitor; /* NULL between attempts */
    int poll_fd, timer_fd, wake_fd;
    bool awake;       /* wake_fd is readable */
    bool answered;    /* this attempt got through the handshake */
    bool proven;      /* some attempt did, so the keys were right */
    bool in_doubt;    /* this attempt was turned away, but it is too early to say why */
    bool is_welcomed; /* this attempt has become a session */
    int64_t dialled_ns, heard_ns;
    int64_t patience_ns; /* with a list: how long a session may be silent */
    bool over_network;
    lib_places_t places;
    int pause_ms;        /* before the next attempt, or the next round of a list */
    unsigned attempts;   /* sockets opened so far, each for one Hello */
    agro_error_t broken; /* why this attempt is over, or AGRO_OK; what has arrived can still be read */
    rundir_t dir;
    char place[PATH_MAX]; /* the address, the list of them or the run folder */
    lib_credentials_t credentials;
} lib_transport_t;

/* Makes no attempt yet. Call lib_transport_close whatever it returns. */
agro_status_t lib_transport_open(lib_transport_t *transport, const agro_config_t *config, agro_error_t *error);
void lib_transport_close(lib_transport_t *transport, int linger_ms);

/* Starts an attempt. If it fails at once, `broken` says why. */
void lib_transport_dial(lib_transport_t *transport);

/* Ends the attempt. With `again`, lib_transport_is_due turns true after a pause that grows until
 * lib_transport_note_welcome. */
void lib_transport_hang_up(lib_transport_t *transport, bool again);
bool lib_transport_is_due(lib_transport_t *transport);
void lib_transport_note_welcome(lib_transport_t *transport);

/* With a list, when nothing is left to read: sets `broken` if the cluster has been silent for too long, since it may be
 * frozen or gone while another leads. One that `may_be_silent` is not given up. */
void lib_transport_check_silence(lib_transport_t *transport, bool may_be_silent);

/* Reads the socket monitor, which may set `broken`. */
void lib_transport_watch(lib_transport_t *transport);

/* Queues a frame, which stays the caller's, without waiting. A failure breaks the transport. */
void lib_transport_send(lib_transport_t *transport, zmq_msg_t *frame, bool more);

/* False if no frame is there. */
bool lib_transport_receive(lib_transport_t *transport, zmq_msg_t *frame);

/* Keeps poll_fd readable, or lets it follow the sockets again. ZeroMQ's own descriptor only signals changes. */
void lib_transport_set_awake(lib_transport_t *transport, bool awake);

#endif
