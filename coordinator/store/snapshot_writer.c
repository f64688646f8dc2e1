#include "coordinator/store/snapshot_writer.h"

#include "coordinator/tick/thread.h"

#include <sys/queue.h>
#include <sys/resource.h>

enum { WRITER_NICENESS = 10 };

typedef struct job {
    STAILQ_ENTRY(job) next;
    envelope_t envelope;
    label_t label; /* these two only for the job that begins a snapshot */
    head_t head;
    bool abandons;
} job_t;

struct snapshot_writer {
    snapshot_sink_t *sink;
    pthread_t thread;
    tick_t tick; /* the thread's own: of the snapshot in progress */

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

/* `bytes` is 0 for one that has failed. */
static void count_snapshot(snapshot_writer_t *writer, uint64_t bytes)
{
    pthread_mutex_lock(&writer->lock);
    if (bytes) {
        writer->status.written++;
        writer->status.tick = writer->tick;
        writer->status.bytes = bytes;
    } else {
        writer->status.failed++;
    }
    pthread_mutex_unlock(&writer->lock);
}

static void do_job(snapshot_writer_t *writer, job_t *job)
{
    snapshot_sink_t *sink = writer->sink;
    if (job->abandons) {
        sink->drop(sink);
        count_snapshot(writer, 0);
    } else if (job->head.settings) {
        envelope_t head = {0};
        head_pack(&job->head, &head);
        writer->tick = job->label.tick;
        sink->begin(sink, &job->label);
        sink->add(sink, &head);
        envelope_free(&head);
    } else if (job->envelope.kind == CHUNK_SEAL) {
        count_snapshot(writer, sink->end(sink, &job->envelope, writer->status.tick));
    } else {
        sink->add(sink, &job->envelope);
    }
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
    writer->sink->drop(writer->sink);
    pthread_cond_destroy(&writer->changed);
    pthread_mutex_destroy(&writer->lock);
    free(writer);
}

snapshot_writer_t *snapshot_writer_open(snapshot_sink_t *sink, tick_t tick, uint64_t bytes)
{
    snapshot_writer_t *writer = must_calloc(1, sizeof *writer);
    writer->sink = sink;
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
    job_t *job = must_calloc(1, sizeof *job);
    seal_pack(state_hash, &job->envelope);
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
