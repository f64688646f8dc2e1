/* Turns the payloads of records (proto/store.proto) into the coordinator's own types and back. Works on memory only. */
#ifndef COORDINATOR_STORE_CONTENTS_H
#define COORDINATOR_STORE_CONTENTS_H

#include "common/base/vec.h"
#include "coordinator/store/record.h"
#include "coordinator/store/store.h"

/* A record being made: its payload, with room on both sides for record_seal. A zeroed one is empty. */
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

/* All of a world but its entities. It owns what it points to. */
typedef struct {
    uint64_t world_id;
    settings_t *settings;
    roster_entry_t *roster;
    size_t roster_count;
    receipts_t *receipts; /* NULL for none */
} head_t;

void head_pack(const head_t *head, envelope_t *envelope);
bool head_unpack(frame_t payload, head_t *head);
void head_free(head_t *head);

enum { BOOT_ID_BYTES = 40 };

typedef struct {
    uint64_t world_id;
    char unsynced_boot[BOOT_ID_BYTES];
} run_t;

void run_pack(const run_t *run, envelope_t *envelope);
bool run_unpack(frame_t payload, run_t *run);

typedef struct {
    engine_input_t input;
    const store_mark_t *marks;
    size_t mark_count;
    uint64_t digest;
} tick_entry_t;

/* Takes only the batches whose `refused` is `which`. */
void tick_pack(const tick_entry_t *entry, reason_t which, envelope_t *envelope);

/* An entry, and the memory that it points into. A zeroed one is empty. */
typedef struct {
    tick_entry_t entry;
    Agro__Store__Tick *message;
    settings_t *settings;
    store_mark_t *marks;
} unpacked_tick_t;

/* Frees what `tick` held before. The input that it gives is within the engine's limits. */
bool tick_unpack(frame_t payload, unpacked_tick_t *tick);
void tick_free(unpacked_tick_t *tick);

#endif
