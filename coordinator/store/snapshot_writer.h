/* Writes snapshots from a thread of its own, and prunes the folder after each. One other thread may use it.
 * A snapshot that cannot be written is logged and removed; the journal still holds everything. */
#ifndef COORDINATOR_STORE_SNAPSHOT_WRITER_H
#define COORDINATOR_STORE_SNAPSHOT_WRITER_H

#include "coordinator/store/journal.h"
#include "coordinator/store/map_copies.h"

typedef struct snapshot_writer snapshot_writer_t;

/* With more than the first waiting for the disk, the writer is behind. With more than the second, adding blocks. */
enum { SNAPSHOT_BEHIND_BYTES = 32 << 20, SNAPSHOT_QUEUE_BYTES = 512 << 20 };

typedef struct {
    uint64_t written, failed;
    tick_t tick; /* of the newest good snapshot, or 0 */
    uint64_t bytes;
    bool is_busy, is_behind;
} snapshot_status_t;

/* `tick` and `bytes` describe the newest good snapshot so far. The first three must outlast the writer. With no `maps`,
 * it removes no map's copy. */
snapshot_writer_t *snapshot_writer_open(const folder_t *folder, journal_t *journal, map_copies_t *maps, tick_t tick,
                                        uint64_t bytes);

/* Drops whatever is unfinished. Takes NULL. */
void snapshot_writer_close(snapshot_writer_t *writer);

/* Drops an unfinished snapshot, and takes over the head's memory. The journal must have been rotated at this tick. */
void snapshot_writer_begin(snapshot_writer_t *writer, const label_t *label, const head_t *head);
void snapshot_writer_add(snapshot_writer_t *writer, frame_t entities);
void snapshot_writer_end(snapshot_writer_t *writer, uint64_t state_hash);

/* Counts a failed snapshot, and drops its file if it was begun. */
void snapshot_writer_abandon(snapshot_writer_t *writer);

/* Until all that it was given has been dealt with. */
void snapshot_writer_wait(snapshot_writer_t *writer);

snapshot_status_t snapshot_writer_status(snapshot_writer_t *writer);

#endif
