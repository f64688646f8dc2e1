#include "coordinator/store/store.h"

#include "common/base/crash.h"
#include "common/base/log.h"
#include "coordinator/store/poisoned_input.h"
#include "coordinator/store/random_id.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { ENVELOPE_KEPT_BYTES = 16 << 20 };

typedef VEC(uint8_t) bytes_t;

struct store {
    medium_t *medium;
    folder_t poison_folder;
    stored_world_t world;
    head_t head;
    unpacked_tick_t tick;
    bytes_t spawns;
    bytes_t waiting; /* packed settings for the next tick, which follow into each new journal until then */

    snapshot_writer_t *writer; /* NULL unless it writes a medium */
    envelope_t envelope;
    bool is_at_start;
};

static frame_t append_bytes(bytes_t *bytes, frame_t more)
{
    VEC_RESERVE(bytes, bytes->count + more.bytes);
    if (more.bytes)
        memcpy(bytes->at + bytes->count, more.at, more.bytes);
    bytes->count += more.bytes;
    return (frame_t){bytes->at, bytes->count};
}

static frame_t replace_bytes(bytes_t *bytes, frame_t with)
{
    bytes->count = 0;
    return append_bytes(bytes, with);
}

/* The working directory is not opened, so that it is followed when the run folder is put back. */
static bool open_poison_folder(store_t *store, const char *path)
{
    store->poison_folder = (folder_t){.fd = AT_FDCWD, .path = path ? NULL : getcwd(NULL, 0)};
    return store->poison_folder.path || folder_open(&store->poison_folder, path ? path : ".", false);
}

store_t *store_open(medium_t *medium, const char *poison_folder)
{
    store_t *store = must_calloc(1, sizeof *store);
    store->medium = medium;
    if (!open_poison_folder(store, poison_folder)) {
        store_close(store);
        return NULL;
    }
    store->world = (stored_world_t){.name = store->poison_folder.path, .head = &store->head};
    if (!medium)
        return store;
    parsed_snapshot_t *start = medium->start;
    store->head = start->head;
    start->head = (head_t){0};
    store->world.name = medium->name;
    store->world.first_tick = store->world.next_tick = start->label.tick;
    store->world.entities = start->frames.at;
    store->world.entity_frames = start->frames.count;
    store->world.world_id = medium->world_id;
    store->world.spawns = replace_bytes(&store->spawns, store->head.spawns);
    medium->calls->note_maps(medium, store->head.settings, start->label.tick);
    return store;
}

static void stop_reading(store_t *store)
{
    head_free(&store->head);
    tick_free(&store->tick);
    VEC_FREE(&store->spawns);
    store->world.spawns = (frame_t){0};
}

void store_close(store_t *store)
{
    if (!store)
        return;
    snapshot_writer_close(store->writer);
    if (store->medium)
        store->medium->calls->close(store->medium);
    stop_reading(store);
    VEC_FREE(&store->waiting);
    envelope_free(&store->envelope);
    folder_close(&store->poison_folder);
    free(store);
}

medium_t *store_medium(const store_t *store)
{
    return store->medium;
}

/* ---- Reading ---- */

const stored_world_t *store_world(const store_t *store)
{
    return &store->world;
}

static bool take_tick(store_t *store, frame_t payload)
{
    stored_world_t *world = &store->world;
    if (world->next_tick == TICK_LIMIT || !tick_unpack(payload, &store->tick))
        return false;
    world->waiting_settings = replace_bytes(&store->waiting, (frame_t){0});
    world->spawns = append_bytes(&store->spawns, store->tick.entry.spawns);
    store->medium->calls->note_maps(store->medium, store->tick.settings, world->next_tick++);
    return true;
}

static bool take_entry(store_t *store, const chunk_t *entry)
{
    run_t run;
    switch (entry->kind) {
    case CHUNK_TICK:
        return take_tick(store, entry->payload);
    case CHUNK_SETTINGS:
        store->world.waiting_settings = replace_bytes(&store->waiting, entry->payload);
        return true;
    case CHUNK_SPAWNS:
        store->world.spawns = replace_bytes(&store->spawns, entry->payload);
        return true;
    case CHUNK_RUN:
        if (!run_unpack(entry->payload, &run))
            return false;
        store->world.world_id = run.world_id;
        return true;
    default:
        return false;
    }
}

found_t store_read_tick(store_t *store, const stored_tick_t **tick)
{
    medium_t *medium = store->medium;
    if (!medium)
        return FOUND_LEAD;
    medium->calls->report(medium, store->world.next_tick);
    chunk_t entry = {0};
    while (entry.kind != CHUNK_TICK) {
        found_t found = medium->calls->read(medium, &entry);
        if (found != FOUND_ENTRY)
            return found;
        if (!take_entry(store, &entry)) {
            log_error("%s has an entry for tick %" PRIu32 " that is not valid, or is of a later release; nothing "
                      "there was changed",
                      store_locate_tick(store).text, store->world.next_tick);
            return FOUND_FAULT;
        }
    }
    *tick = &store->tick.entry;
    return FOUND_ENTRY;
}

bool store_build_map(const store_t *store, const map_t *map, built_maps_t *built)
{
    medium_t *medium = store->medium;
    char why[GROUND_WHY_BYTES];
    frame_t file;
    const char *trouble = medium->calls->read_map(medium, map->checksum, &file);
    if (!trouble && built_maps_add(built, map->checksum, file.at, file.bytes, why))
        return true;
    log_error("cannot use %s, the copy of map '%s': %s; restore it, or start with a world file that has the map as it "
              "was; nothing on disk was changed",
              medium->calls->locate(medium, CHUNK_MAP, map->checksum).text, map->name, trouble ? trouble : why);
    return false;
}

location_t store_locate_tick(const store_t *store)
{
    return store->medium->calls->locate(store->medium, CHUNK_TICK, 0);
}

location_t store_locate_snapshot(const store_t *store, tick_t tick)
{
    return store->medium->calls->locate(store->medium, CHUNK_SEAL, tick);
}

/* ---- Writing ---- */

static uint64_t choose_world_id(const store_t *store)
{
    if (!store->world.world_id)
        return random_id();
    if (!store->medium->loss)
        return store->world.world_id;
    log_warning("%s, so the world gets a new id, which tells clients to resynchronise", store->medium->loss);
    return random_id();
}

int store_keep_map(store_t *store, const map_file_t *map, tick_t tick, bool trusts_copy)
{
    return store->medium ? store->medium->calls->keep_map(store->medium, map, tick, trusts_copy) : 0;
}

bool store_start_writing(store_t *store, const settings_t *settings, const settings_t *changed, uint64_t *world_id)
{
    medium_t *medium = store->medium;
    *world_id = choose_world_id(store);
    stop_reading(store);
    if (!medium)
        return true;
    head_t head = {.world_id = *world_id, .settings = (settings_t *)settings};
    if (!medium->calls->start_writing(medium, store->world.next_tick == 0 ? &head : NULL, *world_id))
        return false;
    store->is_at_start = true;
    store->writer = snapshot_writer_open(medium->sink, medium->snapshot_tick, medium->snapshot_bytes);
    return store->writer && ((!changed && !store->waiting.count) || store_hold_settings(store, changed));
}

static bool write_envelope(store_t *store)
{
    bool is_written = store->medium->calls->write(store->medium, &store->envelope);
    if (store->envelope.payload_bytes > ENVELOPE_KEPT_BYTES)
        envelope_free(&store->envelope);
    return is_written;
}

static bool write_bytes(store_t *store, uint32_t kind, frame_t payload)
{
    envelope_bytes(&store->envelope, kind, payload);
    return write_envelope(store);
}

bool store_append(store_t *store, tick_t number, const stored_tick_t *tick)
{
    medium_t *medium = store->medium;
    poisoned_input_save(&store->poison_folder, number, tick);
    if (!store->writer)
        return true;
    medium->calls->note_maps(medium, tick->input.settings, number);
    store->world.next_tick = number + 1;
    store->waiting.count = 0;
    store->is_at_start = false;
    tick_pack(tick, REASON_NONE, &store->envelope);
    CRASH_POINT("journal_before_write");
    if (!write_envelope(store))
        return false;
    medium->calls->report(medium, number + 1);
    return true;
}

bool store_is_at_start(const store_t *store)
{
    return store->is_at_start;
}

bool store_hold_settings(store_t *store, const settings_t *settings)
{
    if (!store->writer)
        return true;
    store->medium->calls->note_maps(store->medium, settings, store->world.next_tick);
    size_t bytes = 0;
    uint8_t *packed = settings ? settings_pack(settings, &bytes) : NULL;
    frame_t waiting = replace_bytes(&store->waiting, (frame_t){packed, bytes});
    free(packed);
    return write_bytes(store, CHUNK_SETTINGS, waiting);
}

bool store_keep_spawns(store_t *store, frame_t record)
{
    return !store->writer || write_bytes(store, CHUNK_SPAWNS, record);
}

bool store_finish(store_t *store)
{
    return !store->writer || store->medium->calls->finish(store->medium);
}

/* ---- Snapshots ---- */

bool store_takes_snapshots(const store_t *store)
{
    return store->writer != NULL;
}

uint64_t store_journal_bytes(const store_t *store)
{
    return store->medium->written_bytes;
}

bool store_begin_snapshot(store_t *store, tick_t next_tick, const head_t *head)
{
    medium_t *medium = store->medium;
    frame_t waiting = {store->waiting.at, store->waiting.count};
    bool is_rotated =
        medium->calls->rotate(medium, next_tick) && (!waiting.bytes || write_bytes(store, CHUNK_SETTINGS, waiting));
    store->is_at_start = true;
    medium->calls->note_maps(medium, head->settings, next_tick);
    snapshot_writer_begin(store->writer, &(label_t){FORMAT_SNAPSHOT, next_tick, medium->origin}, head);
    return is_rotated;
}

void store_add_to_snapshot(store_t *store, frame_t entities)
{
    snapshot_writer_add(store->writer, entities);
}

void store_end_snapshot(store_t *store, uint64_t state_hash)
{
    snapshot_writer_end(store->writer, state_hash);
}

void store_abandon_snapshot(store_t *store)
{
    snapshot_writer_abandon(store->writer);
}

void store_wait_for_snapshot(store_t *store)
{
    snapshot_writer_wait(store->writer);
}

store_stats_t store_stats(const store_t *store)
{
    if (!store->writer)
        return (store_stats_t){0};
    snapshot_status_t status = snapshot_writer_status(store->writer);
    return (store_stats_t){
        .journal_bytes = store->medium->written_bytes,
        .snapshots = status.written,
        .failed_snapshots = status.failed,
        .snapshot_tick = status.tick,
        .snapshot_bytes = status.bytes,
        .is_busy = status.is_busy,
        .is_behind = status.is_behind,
    };
}
