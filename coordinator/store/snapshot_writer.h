/* Passes snapshots to a sink, from a thread of its own. One other thread may use it.
 * A snapshot that cannot be written is logged and removed; the journal still holds everything. */
#ifndef COORDINATOR_STORE_SNAPSHOT_WRITER_H
#define COORDINATOR_STORE_SNAPSHOT_WRITER_H

#include "coordinator/store/payloads.h"

typedef struct snapshot_sink snapshot_sink_t;

struct snapshot_sink {
    void (*begin)(snapshot_sink_t *sink, const label_t *label); /* it drops an unfinished one */
    void (*add)(snapshot_sink_t *sink, envelope_t *chunk);
    /* Gives the snapshot's size, or 0 if it has failed. After a good one, only it and the one before tick `older` need
     * be kept. */
    uint64_t (*end)(snapshot_sink_t *sink, envelope_t *seal, tick_t older);
    void (*drop)(snapshot_sink_t *sink);
};

typedef struct snapshot_writer snapshot_writer_t;

/* With more than the first waiting for the disk, the writer is behind. With more than the second, adding blocks. */
enum { SNAPSHOT_BEHIND_BYTES = 32 << 20, SNAPSHOT_QUEUE_BYTES = 512 << 20 };

typedef struct {
    uint64_t written, failed;
    tick_t tick; /* of the newest good snapshot, or 0 */
    uint64_t bytes;
    bool is_busy, is_behind;
} snapshot_status_t;

/* `tick` and `bytes` describe the newest good snapshot so far. The sink must outlast the writer. */
snapshot_writer_t *snapshot_writer_open(snapshot_sink_t *sink, tick_t tick, uint64_t bytes);

/* Drops whatever is unfinished. Takes NULL. */
void snapshot_writer_close(snapshot_writer_t *writer);

/* Drops an unfinished snapshot, and takes over the head's memory. The journal must have been rotated at this tick. */
void snapshot_writer_begin(snapshot_writer_t *writer, const label_t *label, const head_t *head);
void snapshot_writer_add(snapshot_writer_t *writer, frame_t entities);
void snapshot_writer_end(snapshot_writer_t *writer, uint64_t state_hash);

/* Counts a failed snapshot, and drops it if it was begun. */
void snapshot_writer_abandon(snapshot_writer_t *writer);

/* Until all that it was given has been dealt with. */
void snapshot_writer_wait(snapshot_writer_t *writer);

snapshot_status_t snapshot_writer_status(snapshot_writer_t *writer);

#endif
