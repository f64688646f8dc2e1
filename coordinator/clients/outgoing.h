/* One message on its way to a client: a Reply and the frames after it. Messages share large frames by reference. */
#ifndef COORDINATOR_CLIENTS_OUTGOING_H
#define COORDINATOR_CLIENTS_OUTGOING_H

#include "coordinator/tick/tick.h"

#include <zmq.h>

/* The ROUTER socket's name for a connection. */
typedef struct {
    uint8_t bytes;
    uint8_t at[UINT8_MAX];
} route_t;

typedef struct outgoing {
    struct outgoing *next;
    tick_t after;      /* in an outbox: it waits for the events of the ticks before this one */
    bool changes_area; /* the events that follow it are those of `area` */
    uint64_t area;
    size_t bytes; /* of memory */
    size_t count;
    zmq_msg_t parts[];
} outgoing_t;

#define REPLY(KIND, field, message)                                                                                    \
    (&(Agro__Reply){.base = PROTOBUF_C_MESSAGE_INIT(&agro__reply__descriptor),                                         \
                    .body_case = AGRO__REPLY__BODY_##KIND,                                                             \
                    .field = (message)})

/* Each has room for `frames` more frames. */
outgoing_t *outgoing_new(const Agro__Reply *reply, size_t frames);
outgoing_t *outgoing_new_tick(tick_t tick, size_t frames);
outgoing_t *outgoing_new_error(reason_t reason, const char *detail);
void outgoing_free(outgoing_t *outgoing);

void outgoing_add_copies(outgoing_t *outgoing, const frame_t *frames, size_t count, copier_t *copier);
void outgoing_add_message(outgoing_t *outgoing, const ProtobufCMessage *message);
void outgoing_add_shared(outgoing_t *outgoing, zmq_msg_t *frame);
void outgoing_add_shared_piece(outgoing_t *outgoing, zmq_msg_t *frame, size_t offset, size_t bytes);

typedef enum { SEND_DONE, SEND_BLOCKED, SEND_PEER_GONE } send_result_t;

/* Never waits. After SEND_BLOCKED the message is whole, and can be sent again. The caller frees it in every case. */
send_result_t outgoing_send(outgoing_t *outgoing, void *socket, const route_t *route);

/* Makes `frame` hold that many bytes, and returns them. Running out of memory ends the process with a message. */
uint8_t *frame_allocate(zmq_msg_t *frame, size_t bytes);

#endif
