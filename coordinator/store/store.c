#include "coordinator/store/store.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/random.h"
#include "coordinator/store/poisoned_input.h"
#include "coordinator/store/snapshot_writer.h"
#include "coordinator/store/timeline.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

struct store {
    store_config_t config;
    folder_t folder;     /* the run folder if there is no data folder */
    timeline_t timeline; /* until writing starts */
    stored_world_t world;
    journal_t *journal; /* NULL unless it writes a data folder */
    snapshot_writer_t *writer;
    map_copies_t maps;
    tick_t next_tick; /* to be read or appended */
    uint64_t origin;
};

/* As the working directory, so that it is followed when it is put back. */
static bool open_run_folder(store_t *store)
{
    store->folder = (folder_t){.fd = AT_FDCWD, .path = getcwd(NULL, 0)};
    return store->folder.path || folder_open(&store->folder, ".", false);
}

static bool open_data_folder(store_t *store)
{
    const store_config_t *config = &store->config;
    if (!folder_open(&store->folder, config->folder, !config->replay) ||
        !timeline_open(&store->timeline, &store->folder, config->replay ? FROM_OLDEST : FROM_NEWEST))
        return false;
    if (config->replay && !store->timeline.base.head.settings) {
        log_error("%s holds no journal; give a folder that `agro run --data` has used", config->folder);
        return false;
    }
    return true;
}

store_t *store_open(const store_config_t *config)
{
    signal(SIGXFSZ, SIG_IGN);
    store_t *store = must_calloc(1, sizeof *store);
    store->config = *config;
    store->folder.fd = -1;
    map_copies_open(&store->maps, &store->folder);
    if (!(config->folder ? open_data_folder(store) : open_run_folder(store))) {
        store_close(store);
        return NULL;
    }
    const timeline_t *timeline = &store->timeline;
    store->world = (stored_world_t){
        .name = store->folder.path,
        .world_id = timeline->run.world_id,
        .first_tick = timeline->base.label.tick,
        .end_tick = timeline->next_tick,
        .head = &timeline->base.head,
        .entities = timeline->base.frames.at,
        .entity_frames = timeline->base.frames.count,
        .waiting_settings = timeline->waiting,
        .journal_bytes = timeline->journal_bytes,
        .spawns = timeline->base.head.spawns,
    };
    for (size_t i = 0; i < timeline->journals.count; i++) {
        const parsed_journal_t *journal = &timeline->journals.at[i].parsed;
        if (journal->spawns.bytes) {
            store->world.spawns = journal->spawns;
            store->world.spawns_tick = journal->spawns_tick;
        }
    }
    store->next_tick = store->world.first_tick;
    map_copies_note(&store->maps, timeline->base.head.settings, store->next_tick);
    return store;
}

void store_close(store_t *store)
{
    if (!store)
        return;
    snapshot_writer_close(store->writer);
    journal_close(store->journal);
    timeline_close(&store->timeline);
    map_copies_close(&store->maps);
    folder_close(&store->folder);
    free(store);
}

/* ---- Reading ---- */

const stored_world_t *store_world(const store_t *store)
{
    return &store->world;
}

const stored_tick_t *store_read_tick(store_t *store)
{
    const stored_tick_t *tick = timeline_read(&store->timeline);
    if (tick)
        map_copies_note(&store->maps, tick->input.settings, store->next_tick++);
    return tick;
}

bool store_build_map(const store_t *store, const map_t *map, built_maps_t *built)
{
    return timeline_build_map(&store->timeline, map, built);
}

bool store_state_hash(store_t *store, tick_t tick, uint64_t *hash)
{
    return timeline_state_hash(&store->timeline, tick, hash);
}

bool store_has_skipped_snapshot(const store_t *store)
{
    return store->timeline.has_passed_over;
}

static store_location_t locate(const store_t *store, const char *file)
{
    store_location_t location;
    snprintf(location.text, sizeof location.text, "%s/%s", store->folder.path, file);
    return location;
}

store_location_t store_locate_tick(const store_t *store)
{
    return locate(store, timeline_file(&store->timeline));
}

store_location_t store_locate_snapshot(const store_t *store, tick_t tick)
{
    return locate(store, file_name(FILE_SNAPSHOT, tick).text);
}

/* ---- Writing ---- */

static uint64_t new_world_id(void)
{
    uint64_t id = 0;
    if (getrandom(&id, sizeof id, GRND_NONBLOCK) != sizeof id)
        id = random_mix((uint64_t)clock_read_ns(CLOCK_REALTIME)) ^ (uint64_t)getpid();
    return MAX(id, 1);
}

static uint64_t choose_world_id(const timeline_t *timeline)
{
    if (!timeline->run.world_id)
        return new_world_id();
    if (!timeline->loss)
        return timeline->run.world_id;
    log_warning("%s, so the world gets a new id, which tells clients to resynchronise", timeline->loss);
    return new_world_id();
}

static bool open_journal(store_t *store, const settings_t *settings, uint64_t world_id)
{
    const timeline_t *timeline = &store->timeline;
    journal_config_t journal = {.folder = &store->folder, .run.world_id = world_id};
    if (!store->config.sync_always)
        memcpy(journal.run.unsynced_boot, timeline->boot, BOOT_ID_BYTES);
    head_t head = {.world_id = world_id, .settings = (settings_t *)settings};
    if (timeline->next_tick == 0) {
        journal.label = (label_t){FORMAT_JOURNAL, 0, world_id};
        journal.head = &head;
    } else {
        journal.label = timeline->journals.at[timeline->journals.count - 1].parsed.label;
        journal.end = timeline->journals.at[timeline->journals.count - 1].parsed.end;
    }
    store->origin = journal.label.origin;
    store->journal = journal_open(&journal);
    return store->journal != NULL;
}

int store_keep_map(store_t *store, const map_file_t *map, tick_t tick, bool trusts_copy)
{
    if (!store->folder.is_locked)
        return 0;
    return map_copies_have(&store->maps, map->checksum, tick) && trusts_copy ? 0 : map_copies_write(&store->maps, map);
}

bool store_start_writing(store_t *store, const settings_t *settings, const settings_t *changed, uint64_t *world_id)
{
    timeline_t *timeline = &store->timeline;
    *world_id = choose_world_id(timeline);
    if (!store->config.folder)
        return true;
    if (!timeline_repair(timeline) || !open_journal(store, settings, *world_id))
        return false;
    if (timeline->loss) {
        unlinkat(store->folder.fd, SYNC_FAILED_FLAG, 0);
        unlinkat(store->folder.fd, NEW_ID_FLAG, 0);
        fsync(store->folder.fd);
    }
    if ((changed || timeline->waiting.bytes) && !store_hold_settings(store, changed))
        return false;
    store->writer = snapshot_writer_open(&store->folder, store->journal, &store->maps, timeline->base.label.tick,
                                         timeline->base.good_bytes);
    timeline_close(timeline);
    return store->writer != NULL;
}

bool store_append(store_t *store, tick_t number, const stored_tick_t *tick)
{
    poisoned_input_save(&store->folder, number, tick);
    if (!store->journal)
        return true;
    map_copies_note(&store->maps, tick->input.settings, number);
    store->next_tick = number + 1;
    return journal_append(store->journal, tick);
}

bool store_hold_settings(store_t *store, const settings_t *settings)
{
    if (!store->journal)
        return true;
    map_copies_note(&store->maps, settings, store->next_tick);
    return journal_hold_settings(store->journal, settings);
}

bool store_keep_spawns(store_t *store, frame_t record)
{
    return !store->journal || journal_keep_spawns(store->journal, record);
}

bool store_finish(store_t *store)
{
    return !store->journal || journal_finish(store->journal);
}

/* ---- Snapshots ---- */

bool store_takes_snapshots(const store_t *store)
{
    return store->writer != NULL;
}

uint64_t store_journal_bytes(const store_t *store)
{
    return journal_bytes(store->journal);
}

bool store_begin_snapshot(store_t *store, tick_t next_tick, const head_t *head)
{
    bool is_rotated = journal_rotate(store->journal, next_tick);
    map_copies_note(&store->maps, head->settings, next_tick);
    snapshot_writer_begin(store->writer, &(label_t){FORMAT_SNAPSHOT, next_tick, store->origin}, head);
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
        .journal_bytes = journal_bytes(store->journal),
        .snapshots = status.written,
        .failed_snapshots = status.failed,
        .snapshot_tick = status.tick,
        .snapshot_bytes = status.bytes,
        .is_busy = status.is_busy,
        .is_behind = status.is_behind,
    };
}
