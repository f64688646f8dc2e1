/* One connection to the cluster at a time, and the descriptor that says when to look at it.
 * ZeroMQ never reconnects here by itself: it would send queued batches ahead of a new Hello. Each attempt gets a fresh
 * socket instead. */
#ifndef CLIENT_LIB_LINK_H
#define CLIENT_LIB_LINK_H

#include "client/agro.h"
#include "common/base/key_file.h"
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
    unsigned rebuffs; /* attempts in a row that were turned away in the handshake */
    int64_t dialled_ns;
    bool over_network;
    int pause_ms; /* before the next attempt */
    unsigned attempts;
    agro_error_t broken; /* why this attempt is over, or AGRO_OK; what has arrived can still be read */
    rundir_t dir;
    char place[PATH_MAX]; /* the address or the run folder */
    char server_key[KEY_TEXT_BYTES];
    key_pair_t keys;
} lib_link_t;

/* Makes no attempt yet. Call lib_link_close whatever it returns. */
agro_status_t lib_link_open(lib_link_t *link, const agro_config_t *config, agro_error_t *error);
void lib_link_close(lib_link_t *link, int linger_ms);

/* Starts an attempt. If it fails at once, `broken` says why. */
void lib_link_dial(lib_link_t *link);

/* Ends the attempt. With `again`, lib_link_is_due turns true after a pause that grows until lib_link_reset_pause. */
void lib_link_hang_up(lib_link_t *link, bool again);
bool lib_link_is_due(lib_link_t *link);
void lib_link_reset_pause(lib_link_t *link);

/* Reads the socket monitor, which may set `broken`. */
void lib_link_watch(lib_link_t *link);

/* Queues a frame, which stays the caller's, without waiting. A failure breaks the link. */
void lib_link_send(lib_link_t *link, zmq_msg_t *frame, bool more);

/* False if no frame is there. */
bool lib_link_receive(lib_link_t *link, zmq_msg_t *frame);

/* Keeps poll_fd readable, or lets it follow the sockets again. ZeroMQ's own descriptor only signals changes. */
void lib_link_set_awake(lib_link_t *link, bool awake);

#endif
