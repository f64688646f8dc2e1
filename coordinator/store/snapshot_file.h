/* Writes snapshots to a data folder, and prunes it after each. */
#ifndef COORDINATOR_STORE_SNAPSHOT_FILE_H
#define COORDINATOR_STORE_SNAPSHOT_FILE_H

#include "coordinator/store/journal.h"
#include "coordinator/store/map_copies.h"
#include "coordinator/store/snapshot_writer.h"

typedef struct {
    snapshot_sink_t sink;
    const folder_t *folder;
    journal_t *journal;
    map_copies_t *maps;
    /* After an error it goes on counting bytes, to say how many are needed. */
    int fd, error;
    tick_t tick;
    file_place_t end;
    size_t flushed_bytes;
} snapshot_file_t;

/* All three must outlast it. With no `maps`, it removes no map's copy. */
snapshot_sink_t *snapshot_file_open(snapshot_file_t *file, const folder_t *folder, journal_t *journal,
                                    map_copies_t *maps);

#endif
