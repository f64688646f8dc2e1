#include "coordinator/store/envelope.h"

#include <string.h>

static uint8_t *envelope_start(envelope_t *envelope, uint32_t kind, size_t payload_bytes)
{
    envelope->kind = kind;
    envelope->payload_bytes = payload_bytes;
    VEC_RESERVE(&envelope->buffer, payload_bytes + CHUNK_OVERHEAD_BYTES);
    return envelope->buffer.at + CHUNK_HEADER_BYTES;
}

void envelope_bytes(envelope_t *envelope, uint32_t kind, frame_t payload)
{
    uint8_t *at = envelope_start(envelope, kind, payload.bytes);
    if (payload.bytes)
        memcpy(at, payload.at, payload.bytes);
}

void envelope_message(envelope_t *envelope, uint32_t kind, const ProtobufCMessage *message)
{
    protobuf_c_message_pack(message, envelope_start(envelope, kind, protobuf_c_message_get_packed_size(message)));
}

frame_t envelope_payload(const envelope_t *envelope)
{
    return (frame_t){envelope->buffer.at + CHUNK_HEADER_BYTES, envelope->payload_bytes};
}

frame_t envelope_seal(envelope_t *envelope, file_place_t *place)
{
    return (frame_t){envelope->buffer.at,
                     chunk_seal(place, envelope->kind, envelope->buffer.at, envelope->payload_bytes)};
}

void envelope_free(envelope_t *envelope)
{
    VEC_FREE(&envelope->buffer);
}
