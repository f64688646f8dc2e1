#include "coordinator/store/history.h"

#include "common/base/crash.h"
#include "common/base/log.h"

#include <assert.h>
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

static const file_t *find(const history_t *history, file_kind_t kind, tick_t tick)
{
    for (size_t i = 0; i < history->files.count; i++)
        if (history->files.at[i].kind == kind && history->files.at[i].tick == tick)
            return &history->files.at[i];
    return NULL;
}

static bool report_too_new(const history_t *history, const file_t *file)
{
    log_error("%s/%s was written by a later release of agro; this one reads format %d", history->folder->path,
              file->name.text, FORMAT_VERSION);
    return false;
}

static bool report_missing(const history_t *history, tick_t tick)
{
    log_error("%s/%s is missing, and acknowledged input would be lost; " UNCHANGED, history->folder->path,
              file_name(FILE_JOURNAL, tick).text);
    return false;
}

/* Warns of a damaged one. Leaves nothing to free unless it is good. */
static read_verdict_t load_snapshot(const history_t *history, const file_t *file, snapshot_scan_t *scan)
{
    int error = file_fetch(file);
    if (error) {
        log_warning("cannot read %s/%s: %s; passing over it", history->folder->path, file->name.text, strerror(error));
        return READ_DAMAGED;
    }
    read_verdict_t verdict = scan_snapshot(file->bytes, scan);
    if (verdict == READ_GOOD && scan->label.tick == file->tick)
        return READ_GOOD;
    size_t good_bytes = verdict == READ_GOOD ? 0 : scan->good_bytes;
    snapshot_scan_free(scan);
    *scan = (snapshot_scan_t){0};
    if (verdict == READ_TOO_NEW)
        return READ_TOO_NEW;
    log_warning("%s/%s is damaged at byte %zu; passing over it", history->folder->path, file->name.text, good_bytes);
    return READ_DAMAGED;
}

/* Leaves the base at tick 0 if the first journal is the place to start. */
static bool choose_base(history_t *history, history_start_t start)
{
    bool has_first_journal = find(history, FILE_JOURNAL, 0) != NULL;
    if (start == FROM_OLDEST && has_first_journal)
        return true;
    const file_t *damaged = NULL;
    for (size_t i = 0; i < history->files.count; i++) {
        const file_t *file = &history->files.at[start == FROM_OLDEST ? i : history->files.count - 1 - i];
        if (file->kind != FILE_SNAPSHOT)
            continue;
        read_verdict_t verdict = load_snapshot(history, file, &history->base);
        if (verdict != READ_DAMAGED)
            return verdict == READ_GOOD || report_too_new(history, file);
        damaged = file;
        history->has_passed_over = true;
    }
    if (damaged && !has_first_journal) {
        log_error("%s/%s is damaged, and there is no good snapshot to fall back on; " UNCHANGED, history->folder->path,
                  damaged->name.text);
        return false;
    }
    return true;
}

static bool report_damage(const history_t *history, const file_t *file, size_t offset, tick_t tick)
{
    log_error("%s/%s is damaged at byte %zu, and acknowledged input from tick %" PRIu32 " on would be lost; " UNCHANGED,
              history->folder->path, file->name.text, offset, tick);
    return false;
}

static const stretch_t *last_journal(const history_t *history)
{
    return history->journals.count ? &history->journals.at[history->journals.count - 1] : NULL;
}

static bool is_torn(const stretch_t *journal)
{
    return journal->scan.end.offset < journal->file->bytes.bytes;
}

/* The ticks between the last journal, or the base, and a later file are not there. */
static bool report_break(const history_t *history)
{
    const stretch_t *last = last_journal(history);
    if (last && is_torn(last))
        return report_damage(history, last->file, last->scan.end.offset, history->next_tick);
    if (!last && history->next_tick == 0) {
        log_error("%s has no snapshot to start from, and %s is missing; " UNCHANGED, history->folder->path,
                  file_name(FILE_JOURNAL, 0).text);
        return false;
    }
    if (!last || find(history, FILE_SNAPSHOT, history->next_tick))
        return report_missing(history, history->next_tick);
    log_error("%s/%s ends before tick %" PRIu32 " and no journal goes on from there, so acknowledged input would be "
              "lost; " UNCHANGED,
              history->folder->path, last->file->name.text, history->next_tick);
    return false;
}

static bool add_journal(history_t *history, const file_t *file)
{
    int error = file_fetch(file);
    if (error) {
        log_error("cannot read %s/%s: %s; " UNCHANGED, history->folder->path, file->name.text, strerror(error));
        return false;
    }
    journal_scan_t scan;
    read_verdict_t verdict = scan_journal(file->bytes, &scan);
    if (verdict == READ_TOO_NEW)
        return report_too_new(history, file);
    bool has_label = scan.first.offset != 0;
    if (file->kind == FILE_FRESH_JOURNAL && (file->tick > history->next_tick || (!has_label && verdict == READ_TORN))) {
        history->stillborn = file;
        return true;
    }
    if (file->tick != history->next_tick)
        return report_break(history);
    if (!has_label || scan.label.tick != file->tick)
        return report_damage(history, file, 0, file->tick);
    if (verdict == READ_DAMAGED)
        return report_damage(history, file, scan.end.offset, scan.next_tick);
    if (file->tick == 0) {
        history->base.label = scan.label;
    } else if (scan.label.origin != history->base.label.origin) {
        log_error("%s/%s belongs to another world than the files before it; " UNCHANGED, history->folder->path,
                  file->name.text);
        return false;
    }
    *VEC_ADD(&history->journals) = (stretch_t){file, scan};
    if (scan.waiting.at || scan.next_tick > history->next_tick)
        history->waiting = scan.waiting;
    history->next_tick = scan.next_tick;
    history->journal_bytes += scan.end.offset;
    if (scan.run.world_id)
        history->run = scan.run;
    return true;
}

/* A snapshot gets its name only after the journal that follows it has one. */
static bool reaches_every_snapshot(const history_t *history)
{
    const stretch_t *last = last_journal(history);
    for (size_t i = 0; i < history->files.count; i++) {
        const file_t *file = &history->files.at[i];
        if (file->kind == FILE_SNAPSHOT && (!last || file->tick > last->file->tick))
            return report_break(history);
    }
    return true;
}

static bool load_first_head(history_t *history)
{
    const stretch_t *first = history->journals.at;
    if (!history->journals.count || first->file->tick != 0 || (!first->scan.head.at && history->next_tick == 0))
        return true;
    head_free(&history->base.head);
    return head_unpack(first->scan.head, &history->base.head) || report_damage(history, first->file, LABEL_BYTES, 0);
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

/* Whatever a killed process wrote is safe with the kernel, unless the machine has gone down since. */
static bool may_have_lost_unsynced_ticks(const history_t *history)
{
    const char *then = history->run.unsynced_boot;
    return then[0] && (strcmp(then, history->boot) != 0 || strcmp(then, UNKNOWN_BOOT) == 0);
}

/* Outside the unsynced second before a power cut, only the record that was being written can be torn. */
static bool judge_tail(history_t *history)
{
    if (faccessat(history->folder->fd, NEW_ID_FLAG, F_OK, 0) == 0)
        history->loss = "the data folder has a file named " NEW_ID_FLAG;
    if (may_have_lost_unsynced_ticks(history)) {
        history->loss = "the machine may have gone down before the journal's last second was synced";
        return true;
    }
    /* Where every tick is synced, a file gets no tick while it is fresh. */
    bool fresh_has_ticks = history->run.unsynced_boot[0];
    const file_t *stillborn = history->stillborn;
    if (stillborn && stillborn->tick > history->next_tick)
        return report_break(history);
    if (stillborn && fresh_has_ticks && stillborn->bytes.bytes > LABEL_BYTES)
        return report_damage(history, stillborn, 0, stillborn->tick);
    const stretch_t *last = last_journal(history);
    if (!last || (last->file->kind == FILE_FRESH_JOURNAL && !fresh_has_ticks))
        return true;
    torn_t torn = record_measure_torn(last->file->bytes, last->scan.end);
    if (torn == TORN_ONE)
        history->loss = "the journal's torn tail may have been a whole tick";
    return torn != TORN_MANY || report_damage(history, last->file, last->scan.end.offset, history->next_tick);
}

static void warn_of_torn_tail(const history_t *history, history_start_t start)
{
    const char *action = start == FROM_NEWEST ? "cutting off" : "ignoring";
    const stretch_t *last = last_journal(history);
    if (last && is_torn(last))
        log_warning("%s/%s has a torn tail: %s its last %zu bytes; the journal ends before tick %" PRIu32,
                    history->folder->path, last->file->name.text, action,
                    last->file->bytes.bytes - last->scan.end.offset, history->next_tick);
    if (history->stillborn)
        log_warning("%s/%s is a torn tail that was never synced: %s all of it; the journal ends before tick %" PRIu32,
                    history->folder->path, history->stillborn->name.text, action, history->next_tick);
}

bool history_open(history_t *history, const folder_t *folder, history_start_t start)
{
    *history = (history_t){.folder = folder};
    read_boot_id(history->boot);
    if (!folder_map(folder, &history->files) || !choose_base(history, start))
        return false;
    history->next_tick = history->base.label.tick;
    for (size_t i = 0; i < history->files.count; i++) {
        const file_t *file = &history->files.at[i];
        if (is_journal(file) && file->tick >= history->base.label.tick && !add_journal(history, file))
            return false;
    }
    if (!reaches_every_snapshot(history) || !load_first_head(history) || !judge_tail(history))
        return false;
    if (!history->run.world_id)
        history->run.world_id = history->base.head.world_id;
    if (history->journals.count)
        history->place = history->journals.at[0].scan.first;
    warn_of_torn_tail(history, start);
    return true;
}

void history_close(history_t *history)
{
    tick_free(&history->tick);
    VEC_FREE(&history->journals);
    snapshot_scan_free(&history->base);
    files_free(&history->files);
}

const tick_entry_t *history_read(history_t *history)
{
    for (;;) {
        assert(history->reading < history->journals.count);
        const stretch_t *journal = &history->journals.at[history->reading];
        size_t offset = history->place.offset;
        if (offset == journal->scan.end.offset) {
            history->place = history->journals.at[++history->reading].scan.first;
            continue;
        }
        record_t record;
        bool good = record_next(journal->file->bytes, &history->place, &record);
        if (good && record.kind != RECORD_TICK)
            continue;
        if (good && tick_unpack(record.payload, &history->tick))
            return &history->tick.entry;
        log_error("%s/%s has a record at byte %zu that is not a valid tick; " UNCHANGED, history->folder->path,
                  journal->file->name.text, offset);
        return NULL;
    }
}

const char *history_file(const history_t *history)
{
    return history->journals.at[history->reading].file->name.text;
}

bool history_state_hash(history_t *history, tick_t tick, uint64_t *hash)
{
    const file_t *file = tick < history->base.label.tick ? NULL : find(history, FILE_SNAPSHOT, tick);
    if (!file)
        return false;
    snapshot_scan_t scan;
    read_verdict_t verdict = load_snapshot(history, file, &scan);
    history->has_passed_over |= verdict != READ_GOOD;
    if (verdict != READ_GOOD)
        return verdict == READ_TOO_NEW && report_too_new(history, file);
    *hash = scan.state_hash;
    snapshot_scan_free(&scan);
    return true;
}

/* Returns 0 or an errno. */
static int settle(const folder_t *folder, const stretch_t *journal)
{
    const file_t *file = journal->file;
    int fd = openat(folder->fd, file->name.text, O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    bool cut = !is_torn(journal) || ftruncate(fd, (off_t)journal->scan.end.offset) == 0;
    int error = cut && fdatasync(fd) == 0 ? 0 : errno;
    close(fd);
    CRASH_POINT("journal_repairing");
    if (error || file->kind == FILE_JOURNAL)
        return error;
    return folder_rename(folder, file->name.text, file_name(FILE_JOURNAL, file->tick).text);
}

static bool report_repair(const folder_t *folder, const file_t *file, int error)
{
    log_error("cannot write %s/%s: %s", folder->path, file->name.text, strerror(error));
    return false;
}

/* The repair removes the evidence of a loss, and the process may die before it records the new id. */
static bool flag_loss(const folder_t *folder)
{
    int fd = folder_create(folder, NEW_ID_FLAG);
    bool is_flagged = fd >= 0 && fsync(folder->fd) == 0;
    if (!is_flagged)
        log_error("cannot write %s/" NEW_ID_FLAG ": %s", folder->path, strerror(errno));
    if (fd >= 0)
        close(fd);
    return is_flagged;
}

bool history_repair(const history_t *history)
{
    const folder_t *folder = history->folder;
    unlinkat(folder->fd, UNFINISHED_SNAPSHOT, 0);
    if (history->loss && !flag_loss(folder))
        return false;
    const file_t *stillborn = history->stillborn;
    if (stillborn && (unlinkat(folder->fd, stillborn->name.text, 0) != 0 || fsync(folder->fd) != 0))
        return report_repair(folder, stillborn, errno);
    for (size_t i = 0; i < history->journals.count; i++) {
        int error = settle(folder, &history->journals.at[i]);
        if (error)
            return report_repair(folder, history->journals.at[i].file, error);
    }
    return true;
}
