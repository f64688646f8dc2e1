/* One message on its way to a client: a Reply and the frames after it. Parcels share large frames by reference. */
#ifndef COORDINATOR_CLIENTS_PARCEL_H
#define COORDINATOR_CLIENTS_PARCEL_H

#include "coordinator/engine/engine.h"

#include <zmq.h>

/* The ROUTER socket's name for a connection. */
typedef struct {
    uint8_t bytes;
    uint8_t at[UINT8_MAX];
} route_t;

typedef struct parcel {
    struct parcel *next;
    tick_t after; /* in an outbox: it waits for the events of the ticks before this one */
    size_t bytes; /* of memory */
    size_t count;
    zmq_msg_t parts[];
} parcel_t;

#define REPLY(KIND, field, message)                                                                                    \
    (&(Agro__Reply){.base = PROTOBUF_C_MESSAGE_INIT(&agro__reply__descriptor),                                         \
                    .body_case = AGRO__REPLY__BODY_##KIND,                                                             \
                    .field = (message)})

/* Each has room for `frames` more frames. */
parcel_t *parcel_new(const Agro__Reply *reply, size_t frames);
parcel_t *parcel_new_tick(tick_t tick, size_t frames);
parcel_t *parcel_new_error(reason_t reason, const char *detail);
void parcel_free(parcel_t *parcel);

void parcel_add_copies(parcel_t *parcel, const frame_t *frames, size_t count);
void parcel_add_message(parcel_t *parcel, const ProtobufCMessage *message);
void parcel_add_shared(parcel_t *parcel, zmq_msg_t *frame);

typedef enum { PARCEL_SENT, PARCEL_BLOCKED, PARCEL_PEER_GONE } parcel_fate_t;

/* Never waits. After PARCEL_BLOCKED the parcel is whole, and can be sent again. The caller frees it in every case. */
parcel_fate_t parcel_send(parcel_t *parcel, void *socket, const route_t *route);

/* Makes `frame` hold that many bytes, and returns them. Running out of memory ends the process with a message. */
uint8_t *frame_allocate(zmq_msg_t *frame, size_t bytes);

#endif
