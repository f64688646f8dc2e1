#include "coordinator/store/journal.h"

#include "common/base/clock.h"
#include "common/base/crash.h"
#include "common/base/log.h"
#include "coordinator/tick/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STOPPING "the cluster stops, and what was not written is not acknowledged"

struct journal {
    const folder_t *folder;
    run_t run;
    file_place_t end;
    envelope_t envelope; /* for its own chunks */
    uint64_t written_bytes;

    /* Changed only under `files_lock`, which is never held across a system call. */
    pthread_mutex_t files_lock;
    label_t label;
    int fd;
    int previous_fd; /* of the file before a fresh one, or -1 */
    bool is_fresh;

    pthread_mutex_t sync_lock; /* held for the whole of a sync */
    atomic_bool is_dirty, has_failed, is_closing, is_offered;
    sem_t wake;
    pthread_t syncer;
    bool has_syncer;
};

static bool syncs_always(const journal_t *journal)
{
    return !journal->run.unsynced_boot[0];
}

static bool fail(journal_t *journal, tick_t file_tick, int error, uint64_t needed_bytes)
{
    if (!atomic_exchange(&journal->has_failed, true))
        folder_log_write_error(journal->folder, file_name(FILE_JOURNAL, file_tick).text, error, needed_bytes, STOPPING);
    return false;
}

/* A fresh file loses its suffix only when the one before it is whole on the disk. So after a power cut, a hole before
 * a fresh file is a torn tail, and a hole before any other is damage. Returns 0 or an errno. */
static int settle(journal_t *journal, int previous_fd, int fd, tick_t tick)
{
    if ((previous_fd >= 0 && fdatasync(previous_fd) != 0) || fdatasync(fd) != 0)
        return errno;
    CRASH_POINT("journal_before_rename");
    int error =
        folder_rename(journal->folder, file_name(FILE_FRESH_JOURNAL, tick).text, file_name(FILE_JOURNAL, tick).text);
    if (error)
        return error;
    CRASH_POINT("journal_after_rename");
    pthread_mutex_lock(&journal->files_lock);
    journal->previous_fd = -1;
    journal->is_fresh = false;
    pthread_mutex_unlock(&journal->files_lock);
    if (previous_fd >= 0) {
        file_release_cache(previous_fd);
        close(previous_fd);
    }
    return 0;
}

/* Returns 0 or an errno. A file that has been removed takes writes and syncs, and keeps none. */
static int sync_file(const journal_t *journal, int fd)
{
    struct stat status;
    CRASH_POINT("journal_before_sync");
    if (fdatasync(fd) != 0 || fstat(fd, &status) != 0)
        return errno;
    CRASH_POINT("journal_after_sync");
    file_release_cache(fd);
    return status.st_nlink || journal->is_offered ? 0 : ENOENT;
}

bool journal_sync(journal_t *journal)
{
    pthread_mutex_lock(&journal->sync_lock);
    bool is_dirty = atomic_exchange(&journal->is_dirty, false);
    pthread_mutex_lock(&journal->files_lock);
    int fd = journal->fd;
    int previous_fd = journal->previous_fd;
    bool is_fresh = journal->is_fresh;
    tick_t tick = journal->label.tick;
    pthread_mutex_unlock(&journal->files_lock);

    /* The kernel reports a lost write once, so a second try would only seem to work. */
    int error = 0;
    if (!journal->has_failed && is_fresh)
        error = settle(journal, previous_fd, fd, tick);
    else if (!journal->has_failed && is_dirty)
        error = sync_file(journal, fd);
    if (error && !atomic_exchange(&journal->has_failed, true))
        log_error("cannot sync %s/%s: %s; the cluster stops", journal->folder->path, file_name(FILE_JOURNAL, tick).text,
                  strerror(error));
    if (error && !syncs_always(journal))
        folder_set_flag(journal->folder, SYNC_FAILED_FLAG);
    pthread_mutex_unlock(&journal->sync_lock);
    return !journal->has_failed;
}

static void *sync_every_second(void *argument)
{
    journal_t *journal = argument;
    while (!journal->is_closing) {
        int64_t due_ns = clock_now_ns() + SECOND_NS;
        journal_sync(journal);
        sem_clockwait(&journal->wake, CLOCK_MONOTONIC, &(struct timespec){due_ns / SECOND_NS, due_ns % SECOND_NS});
    }
    return NULL;
}

/* Returns 0 or an errno. */
static int write_chunk(int fd, frame_t chunk, size_t offset)
{
#ifdef AGRO_DEBUG
    int error = file_write(fd, (frame_t){chunk.at, chunk.bytes / 2}, offset);
    if (error)
        return error;
    CRASH_POINT("journal_mid_write");
#endif
    return file_write(fd, chunk, offset);
}

static void cut_back(const journal_t *journal, size_t offset)
{
    if (ftruncate(journal->fd, (off_t)offset) != 0)
        log_warning("the journal is left with a torn tail, which the next start cuts off");
}

static bool write_envelope(journal_t *journal, envelope_t *envelope)
{
    if (journal->has_failed)
        return false;
    size_t offset = journal->end.offset;
    frame_t chunk = envelope_seal(envelope, &journal->end);
    int error = write_chunk(journal->fd, chunk, offset);
    if (error) {
        cut_back(journal, offset);
        return fail(journal, journal->label.tick, error, chunk.bytes);
    }
    journal->is_dirty = true;
    journal->written_bytes += chunk.bytes;
    return true;
}

static bool write_run(journal_t *journal, const run_t *run)
{
    run_pack(run, &journal->envelope);
    return write_envelope(journal, &journal->envelope);
}

static bool start_file(journal_t *journal, tick_t tick)
{
    label_t label = {FORMAT_JOURNAL, tick, journal->label.origin};
    uint8_t packed[LABEL_BYTES];
    file_place_t first = label_write(&label, packed);
    int fd = folder_create(journal->folder, file_name(FILE_FRESH_JOURNAL, tick).text);
    if (fd < 0)
        return fail(journal, tick, errno, LABEL_BYTES);
    CRASH_POINT("journal_created");
    int error = file_write(fd, (frame_t){packed, LABEL_BYTES}, 0);
    if (error) {
        close(fd);
        return fail(journal, tick, error, LABEL_BYTES);
    }
    CRASH_POINT("journal_labelled");
    pthread_mutex_lock(&journal->files_lock);
    journal->previous_fd = journal->fd;
    journal->fd = fd;
    journal->label = label;
    journal->is_fresh = true;
    pthread_mutex_unlock(&journal->files_lock);
    journal->end = first;
    return true;
}

static bool start_world(journal_t *journal, const head_t *head)
{
    /* Any journal that is there holds no tick. */
    unlinkat(journal->folder->fd, file_name(FILE_JOURNAL, 0).text, 0);
    if (!start_file(journal, 0))
        return false;
    head_pack(head, &journal->envelope);
    return write_envelope(journal, &journal->envelope);
}

static bool reopen_file(journal_t *journal)
{
    journal->fd = openat(journal->folder->fd, file_name(FILE_JOURNAL, journal->label.tick).text, O_WRONLY | O_CLOEXEC);
    return journal->fd >= 0 || fail(journal, journal->label.tick, errno, 0);
}

journal_t *journal_open(const journal_config_t *config)
{
    journal_t *journal = must_calloc(1, sizeof *journal);
    journal->folder = config->folder;
    journal->run = config->run;
    journal->label = config->label;
    journal->end = config->end;
    journal->fd = journal->previous_fd = -1;
    pthread_mutex_init(&journal->files_lock, NULL);
    pthread_mutex_init(&journal->sync_lock, NULL);
    sem_init(&journal->wake, 0, 0);

    bool good = (config->head ? start_world(journal, config->head) : reopen_file(journal)) &&
                write_run(journal, &journal->run) &&
                ((config->repeats_run && !syncs_always(journal)) || journal_sync(journal));
    if (good && !syncs_always(journal))
        good = journal->has_syncer = thread_start(&journal->syncer, "journal-sync", sync_every_second, journal);
    if (good)
        return journal;
    journal_close(journal);
    return NULL;
}

void journal_close(journal_t *journal)
{
    if (!journal)
        return;
    journal->is_closing = true;
    sem_post(&journal->wake);
    if (journal->has_syncer)
        pthread_join(journal->syncer, NULL);
    /* Even after a failure, what was acknowledged should reach the disk. */
    const int fds[] = {journal->previous_fd, journal->fd};
    for (size_t i = 0; i < COUNT_OF(fds); i++) {
        if (fds[i] >= 0) {
            fdatasync(fds[i]);
            close(fds[i]);
        }
    }
    sem_destroy(&journal->wake);
    pthread_mutex_destroy(&journal->sync_lock);
    pthread_mutex_destroy(&journal->files_lock);
    envelope_free(&journal->envelope);
    free(journal);
}

/* For the chunk at that offset. One that cannot be synced is never acknowledged, and is cut off before the disk can
 * show it as damage. */
static bool sync_if_always(journal_t *journal, size_t offset)
{
    if (!syncs_always(journal) || journal_sync(journal))
        return true;
    cut_back(journal, offset);
    return false;
}

bool journal_write(journal_t *journal, envelope_t *entry)
{
    size_t offset = journal->end.offset;
    if (!write_envelope(journal, entry))
        return false;
    if (entry->kind == CHUNK_TICK)
        CRASH_POINT("journal_after_write");
    return sync_if_always(journal, offset);
}

bool journal_is_fresh(journal_t *journal)
{
    pthread_mutex_lock(&journal->files_lock);
    bool is_fresh = journal->is_fresh;
    pthread_mutex_unlock(&journal->files_lock);
    return is_fresh;
}

void journal_offer(journal_t *journal, bool is_offered)
{
    journal->is_offered = is_offered;
}

bool journal_has_other_writer(const journal_t *journal)
{
    struct stat status;
    return fstat(journal->fd, &status) != 0 || !status.st_nlink || (size_t)status.st_size != journal->end.offset;
}

bool journal_rotate(journal_t *journal, tick_t next_tick)
{
    if (next_tick == journal->label.tick)
        return !journal->has_failed;
    if ((journal_is_fresh(journal) && !journal_sync(journal)) || !start_file(journal, next_tick) ||
        !write_run(journal, &journal->run))
        return false;
    if (syncs_always(journal))
        return journal_sync(journal);
    sem_post(&journal->wake);
    return true;
}

bool journal_finish(journal_t *journal)
{
    return journal_sync(journal) && write_run(journal, &(run_t){.world_id = journal->run.world_id}) &&
           journal_sync(journal);
}

uint64_t journal_bytes(const journal_t *journal)
{
    return journal->written_bytes;
}
