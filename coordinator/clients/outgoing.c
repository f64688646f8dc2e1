#include "coordinator/clients/outgoing.h"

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

static uint8_t *add_part(outgoing_t *outgoing, size_t bytes)
{
    outgoing->bytes += bytes;
    return frame_allocate(&outgoing->parts[outgoing->count++], bytes);
}

outgoing_t *outgoing_new(const Agro__Reply *reply, size_t frames)
{
    size_t bytes = sizeof(outgoing_t) + (1 + frames) * sizeof(zmq_msg_t);
    outgoing_t *outgoing = must_realloc(NULL, 1, bytes);
    *outgoing = (outgoing_t){.bytes = bytes};
    outgoing_add_message(outgoing, &reply->base);
    return outgoing;
}

outgoing_t *outgoing_new_tick(tick_t tick, size_t frames)
{
    Agro__Tick message = AGRO__TICK__INIT;
    message.tick = tick;
    return outgoing_new(REPLY(TICK, tick, &message), frames);
}

outgoing_t *outgoing_new_error(reason_t reason, const char *detail)
{
    Agro__Error error = AGRO__ERROR__INIT;
    error.reason = (Agro__Reason)reason;
    error.detail = (char *)detail;
    return outgoing_new(REPLY(ERROR, error, &error), 0);
}

void outgoing_free(outgoing_t *outgoing)
{
    for (size_t i = 0; i < outgoing->count; i++)
        zmq_msg_close(&outgoing->parts[i]);
    free(outgoing);
}

void outgoing_add_copies(outgoing_t *outgoing, const frame_t *frames, size_t count, copier_t *copier)
{
    for (size_t i = 0; i < count; i++)
        if (frames[i].bytes > 0)
            copier_add(copier, add_part(outgoing, frames[i].bytes), frames[i].at, frames[i].bytes);
        else
            add_part(outgoing, 0);
    copier_finish(copier);
}

void outgoing_add_message(outgoing_t *outgoing, const ProtobufCMessage *message)
{
    protobuf_c_message_pack(message, add_part(outgoing, protobuf_c_message_get_packed_size(message)));
}

void outgoing_add_shared(outgoing_t *outgoing, zmq_msg_t *frame)
{
    zmq_msg_t *part = &outgoing->parts[outgoing->count++];
    zmq_msg_init(part);
    zmq_msg_copy(part, frame);
    outgoing->bytes += zmq_msg_size(part);
}

/* Any of ZeroMQ's threads may call it. */
static void release_whole(void *piece, void *whole)
{
    (void)piece;
    zmq_msg_close(whole);
    free(whole);
}

void outgoing_add_shared_piece(outgoing_t *outgoing, zmq_msg_t *frame, size_t offset, size_t bytes)
{
    zmq_msg_t *whole = must_realloc(NULL, 1, sizeof *whole);
    zmq_msg_init(whole);
    zmq_msg_copy(whole, frame);
    uint8_t *piece = (uint8_t *)zmq_msg_data(whole) + offset;
    if (zmq_msg_init_data(&outgoing->parts[outgoing->count++], piece, bytes, release_whole, whole) != 0)
        out_of_memory(sizeof *whole);
    outgoing->bytes += bytes;
}

send_result_t outgoing_send(outgoing_t *outgoing, void *socket, const route_t *route)
{
    if (zmq_send(socket, route->at, route->bytes, ZMQ_DONTWAIT | ZMQ_SNDMORE) < 0)
        return errno == EAGAIN || errno == EINTR ? SEND_BLOCKED : SEND_PEER_GONE;
    /* The high-water mark counts whole messages, so once the route is taken the rest is too. */
    for (size_t i = 0; i < outgoing->count; i++) {
        int flags = ZMQ_DONTWAIT | (i + 1 < outgoing->count ? ZMQ_SNDMORE : 0);
        while (zmq_msg_send(&outgoing->parts[i], socket, flags) < 0 && errno == EINTR)
            continue;
    }
    return SEND_DONE;
}
