#include "coordinator/clients/parcel.h"

#include "common/base/log.h"
#include "common/base/vec.h"

#include <errno.h>
#include <string.h>

uint8_t *frame_allocate(zmq_msg_t *frame, size_t bytes)
{
    if (zmq_msg_init_size(frame, bytes) != 0) {
        log_error("out of memory: %zu bytes are needed for a message", bytes);
        abort();
    }
    return zmq_msg_data(frame);
}

static uint8_t *add_part(parcel_t *parcel, size_t bytes)
{
    parcel->bytes += bytes;
    return frame_allocate(&parcel->parts[parcel->count++], bytes);
}

parcel_t *parcel_new(const Agro__Reply *reply, size_t frames)
{
    size_t bytes = sizeof(parcel_t) + (1 + frames) * sizeof(zmq_msg_t);
    parcel_t *parcel = must_realloc(NULL, 1, bytes);
    *parcel = (parcel_t){.bytes = bytes};
    parcel_add_message(parcel, &reply->base);
    return parcel;
}

parcel_t *parcel_new_tick(tick_t tick, size_t frames)
{
    Agro__Tick message = AGRO__TICK__INIT;
    message.tick = tick;
    return parcel_new(REPLY(TICK, tick, &message), frames);
}

parcel_t *parcel_new_error(reason_t reason, const char *detail)
{
    Agro__Error error = AGRO__ERROR__INIT;
    error.reason = (Agro__Reason)reason;
    error.detail = (char *)detail;
    return parcel_new(REPLY(ERROR, error, &error), 0);
}

void parcel_free(parcel_t *parcel)
{
    for (size_t i = 0; i < parcel->count; i++)
        zmq_msg_close(&parcel->parts[i]);
    free(parcel);
}

void parcel_add_copies(parcel_t *parcel, const frame_t *frames, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (frames[i].bytes > 0)
            memcpy(add_part(parcel, frames[i].bytes), frames[i].at, frames[i].bytes);
        else
            add_part(parcel, 0);
}

void parcel_add_message(parcel_t *parcel, const ProtobufCMessage *message)
{
    protobuf_c_message_pack(message, add_part(parcel, protobuf_c_message_get_packed_size(message)));
}

void parcel_add_shared(parcel_t *parcel, zmq_msg_t *frame)
{
    zmq_msg_t *part = &parcel->parts[parcel->count++];
    zmq_msg_init(part);
    zmq_msg_copy(part, frame);
    parcel->bytes += zmq_msg_size(part);
}

parcel_fate_t parcel_send(parcel_t *parcel, void *socket, const route_t *route)
{
    if (zmq_send(socket, route->at, route->bytes, ZMQ_DONTWAIT | ZMQ_SNDMORE) < 0)
        return errno == EAGAIN || errno == EINTR ? PARCEL_BLOCKED : PARCEL_PEER_GONE;
    /* The high-water mark counts whole messages, so once the route is taken the rest is too. */
    for (size_t i = 0; i < parcel->count; i++) {
        int flags = ZMQ_DONTWAIT | (i + 1 < parcel->count ? ZMQ_SNDMORE : 0);
        while (zmq_msg_send(&parcel->parts[i], socket, flags) < 0 && errno == EINTR)
            continue;
    }
    return PARCEL_SENT;
}
