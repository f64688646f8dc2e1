#include "coordinator/store/snapshot_writer.h"

#include "common/base/crash.h"
#include "common/base/log.h"
#include "coordinator/store/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/queue.h>
#include <sys/resource.h>
#include <unistd.h>

enum { FLUSH_EVERY_BYTES = 8 << 20, WRITER_NICENESS = 10 };

typedef struct job {
    STAILQ_ENTRY(job) next;
    envelope_t envelope;
    label_t label; /* these two only for the job that begins a snapshot */
    head_t head;
    bool abandons;
} job_t;

struct snapshot_writer {
    const folder_t *folder;
    journal_t *journal;
    map_copies_t *maps;
    pthread_t thread;

    /* The thread's own. After an error it goes on counting bytes, to say how many are needed. */
    int fd, error;
    tick_t tick;
    file_place_t end;
    size_t flushed_bytes;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    STAILQ_HEAD(, job) jobs; /* a job stays here until it is done */
    size_t queued_bytes;
    bool is_closing;
    snapshot_status_t status;
};

static size_t job_bytes(const job_t *job)
{
    return sizeof *job + job->envelope.buffer.room;
}

static void free_job(job_t *job)
{
    envelope_free(&job->envelope);
    head_free(&job->head);
    free(job);
}

static void drop_file(snapshot_writer_t *writer)
{
    if (writer->fd < 0)
        return;
    close(writer->fd);
    writer->fd = -1;
    unlinkat(writer->folder->fd, UNFINISHED_SNAPSHOT, 0);
}

static void write_bytes(snapshot_writer_t *writer, frame_t bytes)
{
    if (!writer->error)
        writer->error = file_write(writer->fd, bytes, writer->end.offset - bytes.bytes);
    if (writer->error) {
        drop_file(writer); /* at once, for the journal needs the room more */
    } else if (writer->end.offset - writer->flushed_bytes >= FLUSH_EVERY_BYTES) {
        /* One large sync at the end would hold up the journal's. */
        sync_file_range(writer->fd, (off_t)writer->flushed_bytes, 0, SYNC_FILE_RANGE_WRITE);
        file_release_cache(writer->fd);
        writer->flushed_bytes = writer->end.offset;
    }
}

static void begin_file(snapshot_writer_t *writer, const job_t *job)
{
    drop_file(writer);
    writer->fd = folder_create(writer->folder, UNFINISHED_SNAPSHOT);
    writer->error = writer->fd < 0 ? errno : 0;
    writer->tick = job->label.tick;
    writer->flushed_bytes = 0;
    CRASH_POINT("snapshot_created");
    uint8_t label[LABEL_BYTES];
    writer->end = label_write(&job->label, label);
    write_bytes(writer, (frame_t){label, LABEL_BYTES});
    envelope_t head = {0};
    head_pack(&job->head, &head);
    write_bytes(writer, envelope_seal(&head, &writer->end));
    envelope_free(&head);
}

static bool publish_file(snapshot_writer_t *writer)
{
    file_name_t name = file_name(FILE_SNAPSHOT, writer->tick);
    CRASH_POINT("snapshot_before_sync");
    if (!writer->error && fdatasync(writer->fd) != 0)
        writer->error = errno;
    file_release_cache(writer->fd);
    if (!writer->error && !journal_sync(writer->journal))
        return false;
    CRASH_POINT("snapshot_before_rename");
    if (!writer->error)
        writer->error = folder_rename(writer->folder, UNFINISHED_SNAPSHOT, name.text);
    if (writer->error) {
        folder_log_write_error(writer->folder, name.text, writer->error, writer->end.offset,
                               "this snapshot is left out, and the journal still holds everything");
        return false;
    }
    CRASH_POINT("snapshot_after_rename");
    log_info("wrote %s/%s: %zu bytes", writer->folder->path, name.text, writer->end.offset);
    return true;
}

static void end_file(snapshot_writer_t *writer, bool published)
{
    drop_file(writer);
    if (published)
        folder_prune(writer->folder, writer->status.tick, writer->tick);
    if (published && writer->maps)
        map_copies_prune(writer->maps, writer->status.tick);
    pthread_mutex_lock(&writer->lock);
    if (published) {
        writer->status.written++;
        writer->status.tick = writer->tick;
        writer->status.bytes = writer->end.offset;
    } else {
        writer->status.failed++;
    }
    pthread_mutex_unlock(&writer->lock);
}

static void do_job(snapshot_writer_t *writer, job_t *job)
{
    if (job->abandons) {
        end_file(writer, false);
        return;
    }
    if (job->head.settings) {
        begin_file(writer, job);
        return;
    }
    write_bytes(writer, envelope_seal(&job->envelope, &writer->end));
    CRASH_POINT("snapshot_mid_write");
    if (job->envelope.kind == CHUNK_SEAL)
        end_file(writer, publish_file(writer));
}

static void *do_jobs(void *argument)
{
    snapshot_writer_t *writer = argument;
    /* On Linux this is the thread's own. Where the cores are all busy, ticks come first. */
    setpriority(PRIO_PROCESS, 0, MAX(getpriority(PRIO_PROCESS, 0), WRITER_NICENESS));
    pthread_mutex_lock(&writer->lock);
    while (!writer->is_closing) {
        job_t *job = STAILQ_FIRST(&writer->jobs);
        if (!job) {
            pthread_cond_wait(&writer->changed, &writer->lock);
            continue;
        }
        pthread_mutex_unlock(&writer->lock);
        do_job(writer, job);
        pthread_mutex_lock(&writer->lock);
        STAILQ_REMOVE_HEAD(&writer->jobs, next);
        writer->queued_bytes -= job_bytes(job);
        pthread_cond_broadcast(&writer->changed);
        pthread_mutex_unlock(&writer->lock);
        free_job(job);
        pthread_mutex_lock(&writer->lock);
    }
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

static void free_writer(snapshot_writer_t *writer)
{
    for (job_t *job = STAILQ_FIRST(&writer->jobs), *after = NULL; job; job = after) {
        after = STAILQ_NEXT(job, next);
        free_job(job);
    }
    drop_file(writer);
    pthread_cond_destroy(&writer->changed);
    pthread_mutex_destroy(&writer->lock);
    free(writer);
}

snapshot_writer_t *snapshot_writer_open(const folder_t *folder, journal_t *journal, map_copies_t *maps, tick_t tick,
                                        uint64_t bytes)
{
    snapshot_writer_t *writer = must_calloc(1, sizeof *writer);
    writer->folder = folder;
    writer->journal = journal;
    writer->maps = maps;
    writer->fd = -1;
    writer->status = (snapshot_status_t){.tick = tick, .bytes = bytes};
    STAILQ_INIT(&writer->jobs);
    pthread_mutex_init(&writer->lock, NULL);
    pthread_cond_init(&writer->changed, NULL);
    if (thread_start(&writer->thread, "snapshot", do_jobs, writer))
        return writer;
    free_writer(writer);
    return NULL;
}

void snapshot_writer_close(snapshot_writer_t *writer)
{
    if (!writer)
        return;
    pthread_mutex_lock(&writer->lock);
    writer->is_closing = true;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    pthread_join(writer->thread, NULL);
    free_writer(writer);
}

static void queue_job(snapshot_writer_t *writer, job_t *job)
{
    pthread_mutex_lock(&writer->lock);
    while (writer->queued_bytes > SNAPSHOT_QUEUE_BYTES)
        pthread_cond_wait(&writer->changed, &writer->lock);
    writer->queued_bytes += job_bytes(job);
    STAILQ_INSERT_TAIL(&writer->jobs, job, next);
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
}

void snapshot_writer_begin(snapshot_writer_t *writer, const label_t *label, const head_t *head)
{
    job_t *job = must_calloc(1, sizeof *job);
    job->label = *label;
    job->head = *head;
    queue_job(writer, job);
}

void snapshot_writer_add(snapshot_writer_t *writer, frame_t entities)
{
    job_t *job = must_calloc(1, sizeof *job);
    envelope_bytes(&job->envelope, CHUNK_ENTITIES, entities);
    queue_job(writer, job);
}

void snapshot_writer_end(snapshot_writer_t *writer, uint64_t state_hash)
{
    Agro__Store__Seal seal = AGRO__STORE__SEAL__INIT;
    seal.state_hash = state_hash;
    job_t *job = must_calloc(1, sizeof *job);
    envelope_message(&job->envelope, CHUNK_SEAL, &seal.base);
    queue_job(writer, job);
}

void snapshot_writer_abandon(snapshot_writer_t *writer)
{
    job_t *job = must_calloc(1, sizeof *job);
    job->abandons = true;
    queue_job(writer, job);
}

void snapshot_writer_wait(snapshot_writer_t *writer)
{
    pthread_mutex_lock(&writer->lock);
    while (writer->queued_bytes)
        pthread_cond_wait(&writer->changed, &writer->lock);
    pthread_mutex_unlock(&writer->lock);
}

snapshot_status_t snapshot_writer_status(snapshot_writer_t *writer)
{
    pthread_mutex_lock(&writer->lock);
    snapshot_status_t status = writer->status;
    status.is_busy = writer->queued_bytes > 0;
    status.is_behind = writer->queued_bytes > SNAPSHOT_BEHIND_BYTES;
    pthread_mutex_unlock(&writer->lock);
    return status;
}
