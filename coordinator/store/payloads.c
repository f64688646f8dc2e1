#include "coordinator/store/payloads.h"

#include "common/shm/belonging.h"
#include "coordinator/store/sender_marks.h"

#include <stdio.h>
#include <string.h>

/* protobuf-c wants an array of pointers. One allocation holds it and, after it, the messages. */
static Agro__Store__Mark **new_marks(size_t count)
{
    Agro__Store__Mark **marks = must_calloc(count, sizeof(void *) + sizeof(Agro__Store__Mark));
    for (size_t i = 0; i < count; i++) {
        marks[i] = (Agro__Store__Mark *)(marks + count) + i;
        agro__store__mark__init(marks[i]);
    }
    return marks;
}

static Agro__Store__Batch **new_batches(size_t count)
{
    Agro__Store__Batch **batches = must_calloc(count, sizeof(void *) + sizeof(Agro__Store__Batch));
    for (size_t i = 0; i < count; i++) {
        batches[i] = (Agro__Store__Batch *)(batches + count) + i;
        agro__store__batch__init(batches[i]);
    }
    return batches;
}

static bool are_valid(Agro__Store__Mark *const *marks, size_t count, bool need_receipts)
{
    for (size_t i = 0; i < count; i++) {
        const Agro__Ack *receipt = marks[i]->receipt;
        if (receipt ? receipt->n_refused_command != receipt->n_refused_reason : need_receipts)
            return false;
    }
    return true;
}

static Agro__Store__Lease **pack_leases(const lease_t *leases, size_t count)
{
    Agro__Store__Lease **packed = must_calloc(count, sizeof(void *) + sizeof(Agro__Store__Lease));
    for (size_t i = 0; i < count; i++) {
        packed[i] = (Agro__Store__Lease *)(packed + count) + i;
        agro__store__lease__init(packed[i]);
        packed[i]->name = (char *)leases[i].name;
        packed[i]->duration_us = (uint64_t)leases[i].duration_us;
    }
    return packed;
}

static bool unpack_leases(Agro__Store__Lease *const *packed, size_t count, leases_t *leases)
{
    *leases = (leases_t){0};
    for (size_t i = 0; i < count; i++) {
        if (i >= 2 * (size_t)LEASES_MAX || !client_key(packed[i]->name) || packed[i]->duration_us > DURATION_MAX_US)
            return false;
        lease_t *lease = VEC_ADD(leases);
        *lease = (lease_t){.duration_us = (int64_t)packed[i]->duration_us};
        snprintf(lease->name, sizeof lease->name, "%s", packed[i]->name);
    }
    return true;
}

/* Free both columns. */
static void pack_open_instances(const open_instances_t *open, Agro__Store__Head *message)
{
    message->n_open_instances = message->n_open_maps = open->count;
    message->open_instances = must_calloc(open->count, sizeof *message->open_instances);
    message->open_maps = must_calloc(open->count, sizeof *message->open_maps);
    for (size_t i = 0; i < open->count; i++) {
        message->open_instances[i] = open->at[i].instance;
        message->open_maps[i] = open->at[i].map;
    }
}

void head_pack(const head_t *head, envelope_t *envelope)
{
    Agro__Store__Head message = AGRO__STORE__HEAD__INIT;
    message.world_id = head->world_id;
    message.settings.data = settings_pack(head->settings, &message.settings.len);
    message.n_senders = head->sender_count;
    message.senders = new_marks(head->sender_count);
    for (size_t i = 0; i < head->sender_count; i++)
        sender_marks_pack(&head->senders[i], message.senders[i]);
    message.receipts = new_marks(receipts_count(head->receipts));
    for (const receipt_t *receipt = receipts_oldest(head->receipts); receipt; receipt = receipts_next(receipt)) {
        Agro__Store__Mark *mark = message.receipts[message.n_receipts++];
        mark->name = (char *)receipt->name;
        mark->receipt = (Agro__Ack *)&receipt->ack;
    }
    uint64_t start_ids[STARTS_MAX];
    uint32_t start_ticks[STARTS_MAX];
    message.start_ids = start_ids;
    message.start_ticks = start_ticks;
    message.n_start_ids = message.n_start_ticks = head->starts.count;
    for (size_t i = 0; i < head->starts.count; i++) {
        start_ids[i] = head->starts.at[i].id;
        start_ticks[i] = head->starts.at[i].first_tick;
    }
    pack_open_instances(&head->open_instances, &message);
    message.spawns = (ProtobufCBinaryData){head->spawns.bytes, (uint8_t *)head->spawns.at};
    message.n_leases = head->leases.count;
    message.leases = pack_leases(head->leases.at, head->leases.count);
    envelope_message(envelope, CHUNK_HEAD, &message.base);
    free((void *)message.leases);
    free(message.open_instances);
    free(message.open_maps);
    free((void *)message.receipts);
    for (size_t i = 0; i < message.n_senders; i++)
        free(message.senders[i]->fates);
    free((void *)message.senders);
    free(message.settings.data);
}

bool head_unpack(frame_t payload, head_t *head)
{
    *head = (head_t){0};
    Agro__Store__Head *message = agro__store__head__unpack(NULL, payload.bytes, payload.at);
    if (!message)
        return false;
    if (message->world_id && message->settings.len && message->n_senders <= SENDERS_MAX &&
        message->n_open_instances == message->n_open_maps && message->n_open_maps <= OPEN_INSTANCES_MAX &&
        message->n_start_ids == message->n_start_ticks && are_valid(message->receipts, message->n_receipts, true) &&
        unpack_leases(message->leases, message->n_leases, &head->leases))
        head->senders = sender_marks_unpack(message->senders, message->n_senders);
    if (head->senders)
        head->settings = settings_unpack(message->settings.data, message->settings.len);
    if (head->settings) {
        head->world_id = message->world_id;
        head->sender_count = message->n_senders;
        head->receipts = receipts_new();
        for (size_t i = 0; i < message->n_receipts; i++)
            receipts_keep(head->receipts, message->receipts[i]->name, message->receipts[i]->receipt);
        for (size_t i = 0; i < message->n_start_ids; i++)
            starts_add(&head->starts, (start_t){message->start_ids[i], message->start_ticks[i]});
        for (size_t i = 0; i < message->n_open_maps; i++)
            *VEC_ADD(&head->open_instances) = (open_instance_t){message->open_instances[i], message->open_maps[i]};
        head->spawns = (frame_t){message->spawns.data, message->spawns.len};
        message->spawns = (ProtobufCBinaryData){0};
    } else {
        head_free(head);
    }
    agro__store__head__free_unpacked(message, NULL);
    return head->settings != NULL;
}

void head_free(head_t *head)
{
    free(head->settings);
    free(head->senders);
    receipts_free(head->receipts);
    VEC_FREE(&head->open_instances);
    free((void *)head->spawns.at);
    VEC_FREE(&head->leases);
    *head = (head_t){0};
}

void run_pack(const run_t *run, envelope_t *envelope)
{
    Agro__Store__Run message = AGRO__STORE__RUN__INIT;
    message.world_id = run->world_id;
    message.unsynced_boot = (char *)run->unsynced_boot;
    envelope_message(envelope, CHUNK_RUN, &message.base);
}

bool run_unpack(frame_t payload, run_t *run)
{
    Agro__Store__Run *message = agro__store__run__unpack(NULL, payload.bytes, payload.at);
    if (!message)
        return false;
    run->world_id = message->world_id;
    snprintf(run->unsynced_boot, sizeof run->unsynced_boot, "%s", message->unsynced_boot);
    agro__store__run__free_unpacked(message, NULL);
    return run->world_id != 0;
}

void seal_pack(uint64_t state_hash, envelope_t *envelope)
{
    Agro__Store__Seal seal = AGRO__STORE__SEAL__INIT;
    seal.state_hash = state_hash;
    envelope_message(envelope, CHUNK_SEAL, &seal.base);
}

void tick_pack(const stored_tick_t *entry, reason_t which, envelope_t *envelope)
{
    Agro__Store__Tick message = AGRO__STORE__TICK__INIT;
    message.digest = entry->digest;
    message.spawns = (ProtobufCBinaryData){entry->spawns.bytes, (uint8_t *)entry->spawns.at};
    message.audience = (ProtobufCBinaryData){entry->audience.bytes, (uint8_t *)entry->audience.at};
    message.start_id = entry->marks.start_id;
    if (entry->input.settings)
        message.settings.data = settings_pack(entry->input.settings, &message.settings.len);
    message.batches = new_batches(entry->input.batch_count);
    for (size_t i = 0; i < entry->input.batch_count; i++) {
        const tick_batch_t *batch = &entry->input.batches[i];
        if (batch->refused != which)
            continue;
        Agro__Store__Batch *packed = message.batches[message.n_batches++];
        packed->number = batch->number;
        packed->count = batch->count;
        packed->client = batch->client;
        packed->commands = (ProtobufCBinaryData){batch->commands.bytes, (uint8_t *)batch->commands.at};
    }
    message.n_marks = entry->marks.count;
    message.marks = new_marks(entry->marks.count);
    for (size_t i = 0; i < entry->marks.count; i++) {
        message.marks[i]->name = (char *)entry->marks.at[i].name;
        message.marks[i]->number = entry->marks.at[i].number;
        message.marks[i]->receipt = (Agro__Ack *)entry->marks.at[i].receipt;
        message.marks[i]->early = entry->marks.at[i].is_early;
        message.marks[i]->hash = entry->marks.at[i].imprint.hash;
        message.marks[i]->from_tick = entry->marks.at[i].imprint.from_tick;
    }
    message.n_leases = entry->marks.lease_count;
    message.leases = pack_leases(entry->marks.leases, entry->marks.lease_count);
    envelope_message(envelope, CHUNK_TICK, &message.base);
    free((void *)message.leases);
    free((void *)message.marks);
    free((void *)message.batches);
    free(message.settings.data);
}

static bool is_within_limits(const Agro__Store__Tick *message)
{
    uint64_t commands = 0;
    for (size_t i = 0; i < message->n_batches; i++)
        commands += message->batches[i]->count;
    return commands <= TICK_COMMANDS_MAX && message->n_batches <= TICK_BATCHES_MAX;
}

bool tick_unpack(frame_t payload, unpacked_tick_t *tick)
{
    tick_free(tick);
    const Agro__Store__Tick *message = tick->message = agro__store__tick__unpack(NULL, payload.bytes, payload.at);
    if (!message || !is_within_limits(message) || !are_valid(message->marks, message->n_marks, false) ||
        !unpack_leases(message->leases, message->n_leases, &tick->leases))
        return false;
    if (message->settings.len) {
        tick->settings = settings_unpack(message->settings.data, message->settings.len);
        if (!tick->settings)
            return false;
    }
    tick_batch_t *batches = must_calloc(message->n_batches, sizeof *batches);
    for (size_t i = 0; i < message->n_batches; i++) {
        const Agro__Store__Batch *batch = message->batches[i];
        batches[i].number = batch->number;
        batches[i].count = batch->count;
        batches[i].client = batch->client & INT64_MAX;
        batches[i].commands = (frame_t){batch->commands.data, batch->commands.len};
    }
    tick->marks = must_calloc(message->n_marks, sizeof *tick->marks);
    for (size_t i = 0; i < message->n_marks; i++) {
        const Agro__Store__Mark *mark = message->marks[i];
        tick->marks[i] =
            (batch_mark_t){mark->name, mark->number, mark->receipt, mark->early, {mark->hash, mark->from_tick}};
    }
    tick->entry = (stored_tick_t){
        .input = {.batches = batches, .batch_count = message->n_batches, .settings = tick->settings},
        .marks = {tick->marks, message->n_marks, message->start_id, tick->leases.at, tick->leases.count},
        .digest = message->digest,
        .spawns = {message->spawns.data, message->spawns.len},
        .audience = {message->audience.data, message->audience.len},
    };
    sender_marks_add_imprints(tick->marks, message->n_marks, &tick->entry.input);
    return true;
}

void tick_free(unpacked_tick_t *tick)
{
    if (tick->message)
        agro__store__tick__free_unpacked(tick->message, NULL);
    free(tick->entry.input.batches);
    free(tick->settings);
    free(tick->marks);
    VEC_FREE(&tick->leases);
    *tick = (unpacked_tick_t){0};
}
