/* A chunk being made: its payload, with room on both sides for chunk_seal. */
#ifndef COORDINATOR_STORE_ENVELOPE_H
#define COORDINATOR_STORE_ENVELOPE_H

#include "common/base/vec.h"
#include "coordinator/store/chunk.h"

/* A zeroed one is empty. */
typedef struct {
    uint32_t kind;
    size_t payload_bytes;
    VEC(uint8_t) buffer;
} envelope_t;

void envelope_bytes(envelope_t *envelope, uint32_t kind, frame_t payload);
void envelope_message(envelope_t *envelope, uint32_t kind, const ProtobufCMessage *message);
frame_t envelope_payload(const envelope_t *envelope);
frame_t envelope_seal(envelope_t *envelope, file_place_t *place);
void envelope_free(envelope_t *envelope);

#endif
