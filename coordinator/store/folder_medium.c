#include "coordinator/store/folder_medium.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "coordinator/store/journal_tail.h"
#include "coordinator/store/snapshot_file.h"
#include "coordinator/store/standby_file.h"
#include "coordinator/store/timeline.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* How often a standby looks for new ticks and tries the lock, and a leader looks whether its offer was taken. */
#define POLL_NS (4 * MS_NS)
#define OFFER_POLL_NS MS_NS

typedef struct {
    medium_t medium;
    medium_config_t config;
    folder_t folder;
    timeline_t timeline; /* what the folder held as it opened; until the tail or writing takes over */
    journal_tail_t tail;
    bool is_tailing;
    file_t map; /* the copy last read by its name */

    standby_t self;
    int standby_fd; /* -1 unless it stands by */

    journal_t *journal;
    snapshot_file_t snapshots;
    map_copies_t maps;
} folder_medium_t;

static void stop_standing_by(folder_medium_t *own)
{
    if (own->standby_fd >= 0)
        close(own->standby_fd);
    own->standby_fd = -1;
}

static void stop_reading(folder_medium_t *own)
{
    timeline_close(&own->timeline);
    journal_tail_close(&own->tail);
    file_unmap(&own->map);
}

static void close_medium(medium_t *medium)
{
    folder_medium_t *own = (folder_medium_t *)medium;
    stop_standing_by(own);
    journal_close(own->journal);
    stop_reading(own);
    map_copies_close(&own->maps);
    folder_close(&own->folder);
    free(own);
}

/* ---- Reading ---- */

/* The leader's own notes are gone with it, so each map stays until two more snapshots have been written. A snapshot
 * that is newer than the opening was written by a leader, and so is good. */
static bool take_stock(folder_medium_t *own)
{
    medium_t *medium = &own->medium;
    files_t files;
    if (!folder_list(&own->folder, &files))
        return false;
    for (const file_t *file = files.at; file < files.at + files.count; file++) {
        struct stat status;
        if (file->kind == FILE_MAP)
            map_copies_have(&own->maps, file->checksum, own->tail.next_tick);
        if (file->kind != FILE_SNAPSHOT || file->tick <= medium->snapshot_tick ||
            (medium->has_passed_over && file->tick <= medium->end_tick) ||
            fstatat(own->folder.fd, file->name.text, &status, 0) != 0)
            continue;
        medium->snapshot_tick = file->tick;
        medium->snapshot_bytes = (uint64_t)status.st_size;
    }
    files_free(&files);
    medium->journal_bytes = own->tail.place.offset;
    return true;
}

static found_t read_tail(folder_medium_t *own, chunk_t *entry)
{
    found_t found = journal_tail_read(&own->tail, entry);
    if (found == FOUND_END && !own->folder.is_locked && folder_try_lock(&own->folder))
        found = journal_tail_read(&own->tail, entry);
    if (found != FOUND_END || !own->folder.is_locked)
        return found;
    /* The leader has died in its start, before it could deal with a power cut. */
    if (timeline_may_have_lost_ticks(&own->timeline, &own->tail.run))
        return FOUND_HOLE;
    return journal_tail_repair(&own->tail) && take_stock(own) ? FOUND_LEAD : FOUND_HOLE;
}

/* The leader has yet to begin a journal. */
static found_t await_journal(folder_medium_t *own)
{
    bool has_begun = faccessat(own->folder.fd, file_name(FILE_JOURNAL, 0).text, F_OK, 0) == 0;
    return has_begun || folder_try_lock(&own->folder) ? FOUND_HOLE : FOUND_END;
}

static found_t read_entry(medium_t *medium, chunk_t *entry)
{
    folder_medium_t *own = (folder_medium_t *)medium;
    timeline_t *timeline = &own->timeline;
    if (own->is_tailing)
        return read_tail(own, entry);
    if (timeline_read(timeline, entry))
        return FOUND_ENTRY;
    if (own->folder.is_locked) {
        medium->loss = timeline->loss;
        return FOUND_LEAD;
    }
    if (own->config.use != USE_STAND_BY)
        return FOUND_END;
    if (!medium->world_id)
        return await_journal(own);
    journal_tail_open(&own->tail, &own->folder, &timeline->journals.at[timeline->journals.count - 1].parsed);
    own->tail.run = timeline->run;
    own->is_tailing = true;
    timeline_close(timeline);
    return read_tail(own, entry);
}

static const char *read_map(medium_t *medium, uint64_t checksum, frame_t *bytes)
{
    folder_medium_t *own = (folder_medium_t *)medium;
    const file_t *copy = timeline_find_map(&own->timeline, checksum);
    if (!copy) {
        file_unmap(&own->map);
        own->map = (file_t){.kind = FILE_MAP, .name = file_name_of_map(checksum)};
        file_map(&own->folder, &own->map);
        copy = &own->map;
    }
    int error = file_fetch(copy);
    *bytes = copy->bytes;
    return error == ENOENT ? "it is missing" : error ? strerror(error) : NULL;
}

static bool state_hash(medium_t *medium, tick_t tick, uint64_t *hash)
{
    timeline_t *timeline = &((folder_medium_t *)medium)->timeline;
    bool is_known = timeline_state_hash(timeline, tick, hash);
    medium->has_passed_over = timeline->has_passed_over;
    return is_known;
}

static location_t locate(const medium_t *medium, uint32_t chunk_kind, uint64_t number)
{
    const folder_medium_t *own = (const folder_medium_t *)medium;
    file_name_t name = file_name(FILE_SNAPSHOT, (tick_t)number);
    if (chunk_kind == CHUNK_MAP)
        name = file_name_of_map(number);
    else if (chunk_kind == CHUNK_TICK)
        name = own->is_tailing ? file_name(FILE_JOURNAL, own->tail.label.tick) : timeline_file(&own->timeline);
    location_t location;
    snprintf(location.text, sizeof location.text, "%s/%s", own->folder.path, name.text);
    return location;
}

/* ---- Writing ---- */

static int keep_map(medium_t *medium, const map_file_t *map, tick_t tick, bool trusts_copy)
{
    map_copies_t *maps = &((folder_medium_t *)medium)->maps;
    return map_copies_have(maps, map->checksum, tick) && trusts_copy ? 0 : map_copies_write(maps, map);
}

static void note_maps(medium_t *medium, const settings_t *settings, tick_t tick)
{
    map_copies_note(&((folder_medium_t *)medium)->maps, settings, tick);
}

static journal_config_t configure_journal(const folder_medium_t *own, const head_t *head, uint64_t world_id)
{
    const timeline_t *timeline = &own->timeline;
    journal_config_t journal = {.folder = &own->folder, .run.world_id = world_id, .head = head};
    if (!own->config.sync_always)
        memcpy(journal.run.unsynced_boot, timeline->boot, BOOT_ID_BYTES);
    if (head) {
        journal.label = (label_t){FORMAT_JOURNAL, 0, world_id};
    } else if (own->is_tailing) {
        journal.label = own->tail.label;
        journal.end = own->tail.place;
        journal.repeats_run = strcmp(own->tail.run.unsynced_boot, journal.run.unsynced_boot) == 0;
    } else {
        journal.label = timeline->journals.at[timeline->journals.count - 1].parsed.label;
        journal.end = timeline->journals.at[timeline->journals.count - 1].parsed.end;
    }
    return journal;
}

static bool start_writing(medium_t *medium, const head_t *head, uint64_t world_id)
{
    folder_medium_t *own = (folder_medium_t *)medium;
    stop_standing_by(own);
    if (!own->is_tailing && !timeline_repair(&own->timeline))
        return false;
    journal_config_t journal = configure_journal(own, head, world_id);
    medium->origin = journal.label.origin;
    own->journal = journal_open(&journal);
    if (!own->journal)
        return false;
    if (medium->loss) {
        unlinkat(own->folder.fd, SYNC_FAILED_FLAG, 0);
        unlinkat(own->folder.fd, NEW_ID_FLAG, 0);
        fsync(own->folder.fd);
    }
    stop_reading(own);
    medium->written_bytes = journal_bytes(own->journal);
    medium->sink = snapshot_file_open(&own->snapshots, &own->folder, own->journal, &own->maps);
    return true;
}

static bool write_entry(medium_t *medium, envelope_t *entry)
{
    journal_t *journal = ((folder_medium_t *)medium)->journal;
    bool is_written = journal_write(journal, entry);
    medium->written_bytes = journal_bytes(journal);
    return is_written;
}

static bool rotate(medium_t *medium, tick_t next_tick)
{
    return journal_rotate(((folder_medium_t *)medium)->journal, next_tick);
}

static bool finish(medium_t *medium)
{
    return journal_finish(((folder_medium_t *)medium)->journal);
}

/* ---- The lead ---- */

static void report(medium_t *medium, tick_t next_tick)
{
    folder_medium_t *own = (folder_medium_t *)medium;
    if (own->standby_fd < 0 || own->self.next_tick == next_tick)
        return;
    own->self.next_tick = next_tick;
    standby_file_write(own->standby_fd, &own->self);
}

static tick_t leader_tick(medium_t *medium)
{
    folder_medium_t *own = (folder_medium_t *)medium;
    const timeline_t *timeline = &own->timeline;
    if (own->is_tailing)
        return journal_tail_count(&own->tail);
    if (!timeline->journals.count)
        return 0;
    journal_tail_t tail;
    journal_tail_open(&tail, &own->folder, &timeline->journals.at[timeline->journals.count - 1].parsed);
    tick_t end = journal_tail_count(&tail);
    journal_tail_close(&tail);
    return end;
}

static size_t list_standbys(medium_t *medium, standby_t standbys[STANDBYS_LISTED_MAX])
{
    return standby_file_read(&((folder_medium_t *)medium)->folder, standbys);
}

static bool is_at_rest(medium_t *medium)
{
    return !journal_is_fresh(((folder_medium_t *)medium)->journal);
}

/* The standby shows that it leads by its first entry. One that has the lock but is slow to write has the lead too. */
static handed_t hand_over(medium_t *medium, const standby_t *successor)
{
    (void)successor;
    folder_medium_t *own = (folder_medium_t *)medium;
    int64_t end_ns = clock_now_ns() + OFFER_NS;
    journal_offer(own->journal, true);
    folder_unlock(&own->folder);
    while (!journal_has_other_writer(own->journal) && clock_now_ns() < end_ns)
        waits_sleep(own->config.waits, OFFER_POLL_NS);
    if (journal_has_other_writer(own->journal) || !folder_try_lock(&own->folder))
        return LEAD_PASSED;
    if (!journal_has_other_writer(own->journal)) {
        journal_offer(own->journal, false);
        return LEAD_KEPT;
    }
    folder_unlock(&own->folder);
    return LEAD_PASSED;
}

/* ---- Opening ---- */

static const medium_calls_t CALLS = {
    .close = close_medium,
    .read = read_entry,
    .read_map = read_map,
    .state_hash = state_hash,
    .locate = locate,
    .keep_map = keep_map,
    .note_maps = note_maps,
    .start_writing = start_writing,
    .write = write_entry,
    .rotate = rotate,
    .finish = finish,
    .report = report,
    .leader_tick = leader_tick,
    .list_standbys = list_standbys,
    .is_at_rest = is_at_rest,
    .hand_over = hand_over,
};

static bool open_folder(folder_medium_t *own)
{
    const medium_config_t *config = &own->config;
    if (config->use != USE_STAND_BY)
        return folder_open(&own->folder, config->place, config->use == USE_LEAD);
    if (!folder_make(&own->folder, config->place))
        return false;
    if (folder_try_lock(&own->folder))
        return true;
    own->medium.has_met_leader = true;
    own->self = standby_self();
    own->standby_fd = standby_file_open(&own->folder);
    if (own->standby_fd >= 0)
        standby_file_write(own->standby_fd, &own->self);
    return own->standby_fd >= 0;
}

medium_t *folder_medium_open(const medium_config_t *config)
{
    folder_medium_t *own = must_calloc(1, sizeof *own);
    timeline_t *timeline = &own->timeline;
    medium_t *medium = &own->medium;
    *medium = (medium_t){.calls = &CALLS, .news_fd = -1, .poll_ns = POLL_NS, .sure_until_ns = INT64_MAX};
    own->config = *config;
    own->folder.fd = own->tail.fd = own->standby_fd = -1;
    map_copies_open(&own->maps, &own->folder);
    if (!open_folder(own) ||
        !timeline_open(timeline, &own->folder, config->use == USE_REPLAY ? FROM_OLDEST : FROM_NEWEST)) {
        close_medium(medium);
        return NULL;
    }
    if (config->use == USE_REPLAY || own->folder.is_locked)
        timeline_warn_of_torn_tail(timeline);
    medium->name = own->folder.path;
    medium->start = &timeline->base;
    medium->world_id = timeline->run.world_id;
    medium->end_tick = timeline->next_tick;
    medium->origin = timeline->base.label.origin;
    medium->snapshot_tick = timeline->base.label.tick;
    medium->snapshot_bytes = timeline->base.good_bytes;
    medium->journal_bytes = timeline->journal_bytes;
    medium->has_passed_over = timeline->has_passed_over;
    return medium;
}
