#include "coordinator/store/timeline.h"

#include "common/base/log.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define UNCHANGED "nothing on disk was changed"
#define UNKNOWN_BOOT "unknown"

static bool is_journal(const file_t *file)
{
    return file->kind == FILE_JOURNAL || file->kind == FILE_FRESH_JOURNAL;
}

static const file_t *find(const timeline_t *timeline, file_kind_t kind, tick_t tick)
{
    for (size_t i = 0; i < timeline->files.count; i++)
        if (timeline->files.at[i].kind == kind && timeline->files.at[i].tick == tick)
            return &timeline->files.at[i];
    return NULL;
}

static bool fail_on_too_new(const timeline_t *timeline, const file_t *file)
{
    log_error("%s/%s was written by a later release of agro; this one reads format %d", timeline->folder->path,
              file->name.text, FORMAT_VERSION);
    return false;
}

static bool fail_on_missing(const timeline_t *timeline, tick_t tick)
{
    log_error("%s/%s is missing, and acknowledged input would be lost; " UNCHANGED, timeline->folder->path,
              file_name(FILE_JOURNAL, tick).text);
    return false;
}

/* Warns of a damaged one. Leaves nothing to free unless it is good. */
static read_verdict_t load_snapshot(const timeline_t *timeline, const file_t *file, parsed_snapshot_t *parsed)
{
    int error = file_fetch(file);
    if (error) {
        log_warning("cannot read %s/%s: %s; passing over it", timeline->folder->path, file->name.text, strerror(error));
        return READ_DAMAGED;
    }
    read_verdict_t verdict = parse_snapshot(file->bytes, parsed);
    if (verdict == READ_GOOD && parsed->label.tick == file->tick)
        return READ_GOOD;
    size_t good_bytes = verdict == READ_GOOD ? 0 : parsed->good_bytes;
    parsed_snapshot_free(parsed);
    *parsed = (parsed_snapshot_t){0};
    if (verdict == READ_TOO_NEW)
        return READ_TOO_NEW;
    log_warning("%s/%s is damaged at byte %zu; passing over it", timeline->folder->path, file->name.text, good_bytes);
    return READ_DAMAGED;
}

/* Leaves the base at tick 0 if the first journal is the place to start. */
static bool choose_base(timeline_t *timeline, timeline_start_t start)
{
    bool has_first_journal = find(timeline, FILE_JOURNAL, 0) != NULL;
    if (start == FROM_OLDEST && has_first_journal)
        return true;
    const file_t *damaged = NULL;
    for (size_t i = 0; i < timeline->files.count; i++) {
        const file_t *file = &timeline->files.at[start == FROM_OLDEST ? i : timeline->files.count - 1 - i];
        if (file->kind != FILE_SNAPSHOT)
            continue;
        read_verdict_t verdict = load_snapshot(timeline, file, &timeline->base);
        if (verdict != READ_DAMAGED)
            return verdict == READ_GOOD || fail_on_too_new(timeline, file);
        damaged = file;
        timeline->has_passed_over = true;
    }
    if (damaged && !has_first_journal) {
        log_error("%s/%s is damaged, and there is no good snapshot to fall back on; " UNCHANGED, timeline->folder->path,
                  damaged->name.text);
        return false;
    }
    return true;
}

static bool fail_on_damage(const timeline_t *timeline, const file_t *file, size_t offset, tick_t tick)
{
    log_error("%s/%s is damaged at byte %zu, and acknowledged input from tick %" PRIu32 " on would be lost; " UNCHANGED,
              timeline->folder->path, file->name.text, offset, tick);
    return false;
}

static const timeline_journal_t *last_journal(const timeline_t *timeline)
{
    return timeline->journals.count ? &timeline->journals.at[timeline->journals.count - 1] : NULL;
}

static bool is_torn(const timeline_journal_t *journal)
{
    return journal->parsed.end.offset < journal->file->bytes.bytes;
}

/* The ticks between the last journal, or the base, and a later file are not there. */
static bool fail_on_break(const timeline_t *timeline)
{
    const timeline_journal_t *last = last_journal(timeline);
    if (last && is_torn(last))
        return fail_on_damage(timeline, last->file, last->parsed.end.offset, timeline->next_tick);
    if (!last && timeline->next_tick == 0) {
        log_error("%s has no snapshot to start from, and %s is missing; " UNCHANGED, timeline->folder->path,
                  file_name(FILE_JOURNAL, 0).text);
        return false;
    }
    if (!last || find(timeline, FILE_SNAPSHOT, timeline->next_tick))
        return fail_on_missing(timeline, timeline->next_tick);
    log_error("%s/%s ends before tick %" PRIu32 " and no journal goes on from there, so acknowledged input would be "
              "lost; " UNCHANGED,
              timeline->folder->path, last->file->name.text, timeline->next_tick);
    return false;
}

static bool add_journal(timeline_t *timeline, const file_t *file)
{
    int error = file_fetch(file);
    if (error) {
        log_error("cannot read %s/%s: %s; " UNCHANGED, timeline->folder->path, file->name.text, strerror(error));
        return false;
    }
    parsed_journal_t parsed;
    read_verdict_t verdict = parse_journal(file->bytes, &parsed);
    if (verdict == READ_TOO_NEW)
        return fail_on_too_new(timeline, file);
    bool has_label = parsed.first.offset != 0;
    if (file->kind == FILE_FRESH_JOURNAL &&
        (file->tick > timeline->next_tick || (!has_label && verdict == READ_TORN))) {
        timeline->torn_journal = file;
        return true;
    }
    if (file->tick != timeline->next_tick)
        return fail_on_break(timeline);
    if (!has_label || parsed.label.tick != file->tick)
        return fail_on_damage(timeline, file, 0, file->tick);
    if (verdict == READ_DAMAGED)
        return fail_on_damage(timeline, file, parsed.end.offset, parsed.next_tick);
    if (file->tick == 0) {
        timeline->base.label = parsed.label;
    } else if (parsed.label.origin != timeline->base.label.origin) {
        log_error("%s/%s belongs to another world than the files before it; " UNCHANGED, timeline->folder->path,
                  file->name.text);
        return false;
    }
    *VEC_ADD(&timeline->journals) = (timeline_journal_t){file, parsed};
    timeline->next_tick = parsed.next_tick;
    timeline->journal_bytes += parsed.end.offset;
    if (parsed.run.world_id)
        timeline->run = parsed.run;
    return true;
}

/* A snapshot gets its name only after the journal that follows it has one. */
static bool reaches_every_snapshot(const timeline_t *timeline)
{
    const timeline_journal_t *last = last_journal(timeline);
    for (size_t i = 0; i < timeline->files.count; i++) {
        const file_t *file = &timeline->files.at[i];
        if (file->kind == FILE_SNAPSHOT && (!last || file->tick > last->file->tick))
            return fail_on_break(timeline);
    }
    return true;
}

static bool load_first_head(timeline_t *timeline)
{
    const timeline_journal_t *first = timeline->journals.at;
    if (!timeline->journals.count || first->file->tick != 0 || (!first->parsed.head.at && timeline->next_tick == 0))
        return true;
    head_free(&timeline->base.head);
    timeline->base.packed_head = first->parsed.head;
    return head_unpack(first->parsed.head, &timeline->base.head) ||
           fail_on_damage(timeline, first->file, LABEL_BYTES, 0);
}

static void read_boot_id(char id[BOOT_ID_BYTES])
{
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
    if (!file || !fgets(id, BOOT_ID_BYTES, file))
        snprintf(id, BOOT_ID_BYTES, UNKNOWN_BOOT);
    id[strcspn(id, "\n")] = '\0';
    if (file)
        fclose(file);
}

bool timeline_may_have_lost_ticks(const timeline_t *timeline, const run_t *run)
{
    const char *then = run->unsynced_boot;
    return then[0] && (strcmp(then, timeline->boot) != 0 || strcmp(then, UNKNOWN_BOOT) == 0);
}

/* Outside the unsynced second before a power cut or a failed sync, only the chunk that was being written can be torn.
 */
static bool judge_tail(timeline_t *timeline)
{
    if (faccessat(timeline->folder->fd, NEW_ID_FLAG, F_OK, 0) == 0)
        timeline->loss = "the data folder has a file named " NEW_ID_FLAG;
    if (timeline_may_have_lost_ticks(timeline, &timeline->run)) {
        timeline->loss = "the machine may have gone down before the journal's last second was synced";
        return true;
    }
    if (faccessat(timeline->folder->fd, SYNC_FAILED_FLAG, F_OK, 0) == 0) {
        timeline->loss = "a sync of the journal failed after its ticks were acknowledged";
        return true;
    }
    /* Where every tick is synced, a file gets no tick while it is fresh. */
    bool fresh_has_ticks = timeline->run.unsynced_boot[0];
    const file_t *torn_journal = timeline->torn_journal;
    if (torn_journal && torn_journal->tick > timeline->next_tick)
        return fail_on_break(timeline);
    if (torn_journal && fresh_has_ticks && torn_journal->bytes.bytes > LABEL_BYTES)
        return fail_on_damage(timeline, torn_journal, 0, torn_journal->tick);
    const timeline_journal_t *last = last_journal(timeline);
    if (!last || (last->file->kind == FILE_FRESH_JOURNAL && !fresh_has_ticks))
        return true;
    torn_t torn = chunk_measure_torn(last->file->bytes, last->parsed.end);
    if (torn == TORN_ONE)
        timeline->loss = "the journal's torn tail may have been a whole tick";
    return torn != TORN_MANY || fail_on_damage(timeline, last->file, last->parsed.end.offset, timeline->next_tick);
}

void timeline_warn_of_torn_tail(const timeline_t *timeline)
{
    const char *action = timeline->folder->is_locked ? "cutting off" : "ignoring";
    const timeline_journal_t *last = last_journal(timeline);
    if (last && is_torn(last))
        log_warning("%s/%s has a torn tail: %s its last %zu bytes; the journal ends before tick %" PRIu32,
                    timeline->folder->path, last->file->name.text, action,
                    last->file->bytes.bytes - last->parsed.end.offset, timeline->next_tick);
    if (timeline->torn_journal)
        log_warning("%s/%s is a torn tail that was never synced: %s all of it; the journal ends before tick %" PRIu32,
                    timeline->folder->path, timeline->torn_journal->name.text, action, timeline->next_tick);
}

bool timeline_open(timeline_t *timeline, const folder_t *folder, timeline_start_t start)
{
    *timeline = (timeline_t){.folder = folder};
    read_boot_id(timeline->boot);
    if (!folder_map(folder, &timeline->files) || !choose_base(timeline, start))
        return false;
    timeline->next_tick = timeline->base.label.tick;
    for (size_t i = 0; i < timeline->files.count; i++) {
        const file_t *file = &timeline->files.at[i];
        if (is_journal(file) && file->tick >= timeline->base.label.tick && !add_journal(timeline, file))
            return false;
    }
    if (!reaches_every_snapshot(timeline) || !load_first_head(timeline) || !judge_tail(timeline))
        return false;
    if (!timeline->run.world_id)
        timeline->run.world_id = timeline->base.head.world_id;
    if (timeline->journals.count)
        timeline->place = timeline->journals.at[0].parsed.first;
    return true;
}

void timeline_close(timeline_t *timeline)
{
    VEC_FREE(&timeline->journals);
    parsed_snapshot_free(&timeline->base);
    files_free(&timeline->files);
}

bool timeline_read(timeline_t *timeline, chunk_t *entry)
{
    while (timeline->reading < timeline->journals.count) {
        const timeline_journal_t *journal = &timeline->journals.at[timeline->reading];
        frame_t good = {journal->file->bytes.at, journal->parsed.end.offset};
        if (chunk_next(good, &timeline->place, entry)) {
            if (entry->kind != CHUNK_HEAD)
                return true;
        } else if (journal == last_journal(timeline)) {
            break;
        } else {
            timeline->place = timeline->journals.at[++timeline->reading].parsed.first;
        }
    }
    return false;
}

file_name_t timeline_file(const timeline_t *timeline)
{
    return timeline->journals.at[timeline->reading].file->name;
}

const file_t *timeline_find_map(const timeline_t *timeline, uint64_t checksum)
{
    for (size_t i = 0; i < timeline->files.count; i++)
        if (timeline->files.at[i].kind == FILE_MAP && timeline->files.at[i].checksum == checksum)
            return &timeline->files.at[i];
    return NULL;
}

bool timeline_state_hash(timeline_t *timeline, tick_t tick, uint64_t *hash)
{
    const file_t *file = tick < timeline->base.label.tick ? NULL : find(timeline, FILE_SNAPSHOT, tick);
    if (!file)
        return false;
    parsed_snapshot_t parsed;
    read_verdict_t verdict = load_snapshot(timeline, file, &parsed);
    timeline->has_passed_over |= verdict != READ_GOOD;
    if (verdict != READ_GOOD)
        return verdict == READ_TOO_NEW && fail_on_too_new(timeline, file);
    *hash = parsed.state_hash;
    parsed_snapshot_free(&parsed);
    return true;
}

static bool fail_to_repair(const folder_t *folder, const file_t *file, int error)
{
    log_error("cannot write %s/%s: %s", folder->path, file->name.text, strerror(error));
    return false;
}

/* The repair removes the evidence of a loss, and the process may die before it records the new id. */
static bool flag_loss(const folder_t *folder)
{
    int error = folder_set_flag(folder, NEW_ID_FLAG);
    if (error)
        log_error("cannot write %s/" NEW_ID_FLAG ": %s", folder->path, strerror(error));
    return !error;
}

bool timeline_repair(const timeline_t *timeline)
{
    const folder_t *folder = timeline->folder;
    folder_drop_unfinished(folder);
    if (timeline->loss && !flag_loss(folder))
        return false;
    const file_t *torn_journal = timeline->torn_journal;
    if (torn_journal && (unlinkat(folder->fd, torn_journal->name.text, 0) != 0 || fsync(folder->fd) != 0))
        return fail_to_repair(folder, torn_journal, errno);
    for (size_t i = 0; i < timeline->journals.count; i++) {
        const timeline_journal_t *journal = &timeline->journals.at[i];
        int error = folder_settle_journal(folder, journal->file, is_torn(journal) ? journal->parsed.end.offset : 0);
        if (error)
            return fail_to_repair(folder, journal->file, error);
    }
    return true;
}
