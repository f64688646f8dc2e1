/* Turns the payloads of chunks (proto/store.proto) into the coordinator's own types and back. Works on memory only. */
#ifndef COORDINATOR_STORE_PAYLOADS_H
#define COORDINATOR_STORE_PAYLOADS_H

#include "coordinator/store/envelope.h"
#include "coordinator/tick/senders.h"
#include "coordinator/tick/starts.h"

/* All of a world but its entities. It owns what it points to. */
typedef struct {
    uint64_t world_id;
    settings_t *settings;
    sender_t *senders;
    size_t sender_count;
    receipts_t *receipts; /* NULL for none */
    starts_t starts;
    open_instances_t open_instances;
    frame_t spawns; /* a packed SpawnRecord, or no bytes */
    leases_t leases;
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

void seal_pack(uint64_t state_hash, envelope_t *envelope);

/* What the journal keeps of a tick: enough to run it again, and to see that it came out the same. */
typedef struct {
    tick_input_t input;
    batch_marks_t marks;
    uint64_t digest;
    frame_t spawns;   /* what it adds to the packed SpawnRecord */
    frame_t audience; /* a packed Audience, or no bytes */
} stored_tick_t;

/* Takes only the batches whose `refused` is `which`. */
void tick_pack(const stored_tick_t *entry, reason_t which, envelope_t *envelope);

/* An entry, and the memory that it points into. A zeroed one is empty. */
typedef struct {
    stored_tick_t entry;
    Agro__Store__Tick *message;
    settings_t *settings;
    batch_mark_t *marks;
    leases_t leases;
} unpacked_tick_t;

/* Frees what `tick` held before. The input that it gives is within the engine's limits. */
bool tick_unpack(frame_t payload, unpacked_tick_t *tick);
void tick_free(unpacked_tick_t *tick);

#endif
