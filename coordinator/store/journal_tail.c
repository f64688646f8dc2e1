#include "coordinator/store/journal_tail.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_KEPT_BYTES = 16 << 20 };

/* Under the fresh name first, since that is the one that it loses. */
static int open_journal(const folder_t *folder, tick_t tick)
{
    int fd = openat(folder->fd, file_name(FILE_FRESH_JOURNAL, tick).text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    return fd >= 0 ? fd : openat(folder->fd, file_name(FILE_JOURNAL, tick).text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

static read_verdict_t read_label(int fd, label_t *label, file_place_t *first)
{
    uint8_t bytes[LABEL_BYTES];
    ssize_t got = pread(fd, bytes, sizeof bytes, 0);
    return label_read((frame_t){bytes, (size_t)MAX(got, 0)}, FORMAT_JOURNAL, label, first);
}

void journal_tail_open(journal_tail_t *tail, const folder_t *folder, const parsed_journal_t *journal)
{
    *tail = (journal_tail_t){folder,
                             open_journal(folder, journal->label.tick),
                             journal->label,
                             journal->end,
                             journal->next_tick,
                             journal->run,
                             .buffer = {0}};
    /* A world that has run no tick is made anew by each start. */
    label_t label;
    file_place_t first;
    if (tail->fd >= 0 && (read_label(tail->fd, &label, &first) != READ_GOOD || first.salt != tail->place.salt))
        journal_tail_close(tail);
}

void journal_tail_close(journal_tail_t *tail)
{
    if (tail->fd >= 0)
        close(tail->fd);
    tail->fd = -1;
    VEC_FREE(&tail->buffer);
}

/* Says whether a whole chunk stands at the place, and gives its kind and the size of its payload. */
static found_t measure(int fd, size_t file_bytes, file_place_t place, chunk_t *chunk)
{
    uint8_t header[CHUNK_HEADER_BYTES];
    if (file_bytes < place.offset)
        return FOUND_HOLE;
    if (file_bytes - place.offset < CHUNK_OVERHEAD_BYTES)
        return FOUND_END;
    if (pread(fd, header, sizeof header, (off_t)place.offset) != sizeof header || !chunk_peek(header, place, chunk))
        return FOUND_HOLE;
    return file_bytes - place.offset - CHUNK_OVERHEAD_BYTES < chunk->payload.bytes ? FOUND_END : FOUND_ENTRY;
}

static found_t read_in_file(journal_tail_t *tail, struct stat *status, chunk_t *entry)
{
    if (fstat(tail->fd, status) != 0)
        return FOUND_HOLE;
    found_t found = measure(tail->fd, (size_t)status->st_size, tail->place, entry);
    if (found != FOUND_ENTRY)
        return found;
    /* The maps that a pruned file names may have gone with it. */
    if (!status->st_nlink)
        return FOUND_HOLE;
    size_t bytes = entry->payload.bytes + CHUNK_OVERHEAD_BYTES;
    if (tail->buffer.room > BUFFER_KEPT_BYTES)
        VEC_FREE(&tail->buffer);
    VEC_RESERVE(&tail->buffer, bytes);
    /* Checksums go by the sum of these two, so the buffer passes for the file from here on. */
    file_place_t in_buffer = {tail->place.salt + tail->place.offset, 0};
    if (pread(tail->fd, tail->buffer.at, bytes, (off_t)tail->place.offset) != (ssize_t)bytes ||
        !chunk_next((frame_t){tail->buffer.at, bytes}, &in_buffer, entry) || entry->kind == CHUNK_HEAD ||
        (entry->kind == CHUNK_RUN && !run_unpack(entry->payload, &tail->run)))
        return FOUND_HOLE;
    tail->place.offset += bytes;
    tail->next_tick += entry->kind == CHUNK_TICK;
    return FOUND_ENTRY;
}

/* At the end of a file. Gives FOUND_ENTRY if there may be more to read, in this file or the next. */
static found_t turn_file(journal_tail_t *tail, const struct stat *before)
{
    int fd = tail->next_tick > tail->label.tick ? open_journal(tail->folder, tail->next_tick) : -1;
    if (fd < 0)
        return before->st_nlink ? FOUND_END : FOUND_HOLE;
    label_t label;
    file_place_t first;
    struct stat now;
    read_verdict_t verdict = read_label(fd, &label, &first);
    found_t found = verdict == READ_TORN ? FOUND_END : FOUND_HOLE;
    if (verdict == READ_GOOD && label.tick == tail->next_tick && label.origin == tail->label.origin &&
        fstat(tail->fd, &now) == 0 && ((size_t)now.st_size == tail->place.offset || now.st_size > before->st_size))
        found = FOUND_ENTRY;
    if (found != FOUND_ENTRY || now.st_size > before->st_size) {
        close(fd);
        return found;
    }
    close(tail->fd);
    tail->fd = fd;
    tail->label = label;
    tail->place = first;
    return FOUND_ENTRY;
}

found_t journal_tail_read(journal_tail_t *tail, chunk_t *entry)
{
    for (;;) {
        struct stat status;
        found_t found = read_in_file(tail, &status, entry);
        if (found != FOUND_END)
            return found;
        found = turn_file(tail, &status);
        if (found != FOUND_ENTRY)
            return found;
    }
}

static tick_t count_ticks(int fd, file_place_t place)
{
    struct stat status;
    chunk_t chunk;
    tick_t count = 0;
    if (fstat(fd, &status) != 0)
        return 0;
    while (measure(fd, (size_t)status.st_size, place, &chunk) == FOUND_ENTRY) {
        count += chunk.kind == CHUNK_TICK;
        place.offset += chunk.payload.bytes + CHUNK_OVERHEAD_BYTES;
    }
    return count;
}

tick_t journal_tail_count(const journal_tail_t *tail)
{
    tick_t end = tail->next_tick + count_ticks(tail->fd, tail->place);
    for (tick_t counted = tail->label.tick; end > counted;) {
        label_t label;
        file_place_t first;
        int fd = open_journal(tail->folder, end);
        counted = end;
        if (fd < 0)
            break;
        if (read_label(fd, &label, &first) == READ_GOOD)
            end += count_ticks(fd, first);
        close(fd);
    }
    return end;
}

/* The last file's tail is cut off. If that file is fresh, it gets its name once the one before is on the disk. */
static bool settle_last_files(const journal_tail_t *tail, const files_t *files)
{
    const file_t *before = NULL;
    const file_t *last = NULL;
    for (const file_t *file = files->at; file < files->at + files->count; file++) {
        if (file->kind == FILE_FRESH_JOURNAL && file->tick == tail->next_tick && file->tick > tail->label.tick) {
            /* It has no whole label, or the tail would be in it. */
            if (unlinkat(tail->folder->fd, file->name.text, 0) != 0 || fsync(tail->folder->fd) != 0)
                return false;
        } else if (file->kind == FILE_JOURNAL || file->kind == FILE_FRESH_JOURNAL) {
            before = last;
            last = file;
        }
    }
    struct stat status;
    if (!last || last->tick != tail->label.tick || fstat(tail->fd, &status) != 0)
        return false;
    bool is_fresh = last->kind == FILE_FRESH_JOURNAL;
    if (is_fresh && before && folder_settle_journal(tail->folder, before, 0) != 0)
        return false;
    bool is_torn = (size_t)status.st_size > tail->place.offset;
    return (!is_fresh && !is_torn) || folder_settle_journal(tail->folder, last, tail->place.offset) == 0;
}

bool journal_tail_repair(const journal_tail_t *tail)
{
    const folder_t *folder = tail->folder;
    files_t files;
    if (faccessat(folder->fd, NEW_ID_FLAG, F_OK, 0) == 0 || faccessat(folder->fd, SYNC_FAILED_FLAG, F_OK, 0) == 0 ||
        !folder_list(folder, &files))
        return false;
    folder_drop_unfinished(folder);
    bool is_settled = settle_last_files(tail, &files);
    files_free(&files);
    return is_settled;
}
