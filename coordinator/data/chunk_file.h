/* Writes a new file of chunks from start to end. The first error sticks. */
#ifndef COORDINATOR_DATA_CHUNK_FILE_H
#define COORDINATOR_DATA_CHUNK_FILE_H

#include "coordinator/store/parse.h"

typedef struct {
    int fd;
    int error; /* an errno, or 0 */
    file_place_t end;
    size_t flushed_bytes;
    envelope_t envelope;
} chunk_file_t;

/* Takes over the descriptor, or with -1 the errno. */
chunk_file_t chunk_file_begin(int fd, label_t label);

void chunk_file_add(chunk_file_t *file, uint32_t kind, frame_t payload);

/* Its head, its entities and its seal. */
void chunk_file_add_snapshot(chunk_file_t *file, const parsed_snapshot_t *snapshot);

/* Syncs and closes it. Returns 0 or an errno. */
int chunk_file_end(chunk_file_t *file);

#endif
