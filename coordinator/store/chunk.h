/* The framing that journals, snapshots and backups share: a label, then checksummed chunks. Works on memory only. */
#ifndef COORDINATOR_STORE_CHUNK_H
#define COORDINATOR_STORE_CHUNK_H

#include "coordinator/tick/tick.h"
#include "proto/store.pb-c.h"

enum {
    FORMAT_VERSION = 1,
    LABEL_BYTES = 32,
    CHUNK_HEADER_BYTES = 12,
    CHUNK_OVERHEAD_BYTES = 20,
    CHUNK_BYTES_MAX = INT32_MAX,
};

enum {
    CHUNK_HEAD = AGRO__STORE__CHUNK_KIND__CHUNK_HEAD,
    CHUNK_RUN = AGRO__STORE__CHUNK_KIND__CHUNK_RUN,
    CHUNK_TICK = AGRO__STORE__CHUNK_KIND__CHUNK_TICK,
    CHUNK_ENTITIES = AGRO__STORE__CHUNK_KIND__CHUNK_ENTITIES,
    CHUNK_SEAL = AGRO__STORE__CHUNK_KIND__CHUNK_SEAL,
    CHUNK_SETTINGS = AGRO__STORE__CHUNK_KIND__CHUNK_SETTINGS,
    CHUNK_SPAWNS = AGRO__STORE__CHUNK_KIND__CHUNK_SPAWNS,
    CHUNK_MAP = AGRO__STORE__CHUNK_KIND__CHUNK_MAP,
    CHUNK_END = AGRO__STORE__CHUNK_KIND__CHUNK_END,
    CHUNK_PULSE = AGRO__STORE__CHUNK_KIND__CHUNK_PULSE,
    CHUNK_SEED = AGRO__STORE__CHUNK_KIND__CHUNK_SEED,
    CHUNK_CLAIM = AGRO__STORE__CHUNK_KIND__CHUNK_CLAIM,
    CHUNK_BEAT = AGRO__STORE__CHUNK_KIND__CHUNK_BEAT,
    CHUNK_OFFER = AGRO__STORE__CHUNK_KIND__CHUNK_OFFER,
};

typedef enum { FORMAT_JOURNAL, FORMAT_SNAPSHOT, FORMAT_BACKUP } format_t;

typedef struct {
    format_t format;
    tick_t tick;     /* a journal's first, or the one that a snapshot or a backup's start stands before */
    uint64_t origin; /* the world's first id, which ties a folder's files together */
} label_t;

/* A place in a file. Checksums are seeded with both fields, so a chunk is valid only where it was written. */
typedef struct {
    uint64_t salt;
    size_t offset;
} file_place_t;

typedef struct {
    uint32_t kind;
    frame_t payload;
} chunk_t;

typedef enum {
    READ_GOOD,
    READ_TORN, /* it looks like a write that never finished */
    READ_DAMAGED,
    READ_TOO_NEW, /* a later release wrote it */
} read_verdict_t;

/* Both give the place of the first chunk. */
file_place_t label_write(const label_t *label, uint8_t out[LABEL_BYTES]);
read_verdict_t label_read(frame_t file, format_t format, label_t *label, file_place_t *first);

/* Fills in the header and checksum around the payload at out + CHUNK_HEADER_BYTES, and moves the place past them.
 * Returns the size of the whole chunk. */
size_t chunk_seal(file_place_t *place, uint32_t kind, uint8_t *out, size_t payload_bytes);

/* Moves the place past the chunk. Returns false at the end of the file, or at anything but a good chunk. */
bool chunk_next(frame_t file, file_place_t *place, chunk_t *chunk);

/* Gives the kind and the payload's size, unless the header is not valid at that place. */
bool chunk_peek(const uint8_t header[CHUNK_HEADER_BYTES], file_place_t place, chunk_t *chunk);

/* Says what the rest of a file is, from the place where chunk_next failed: READ_GOOD if there is none. */
read_verdict_t chunk_judge_rest(frame_t file, file_place_t place);

/* How many whole chunks a torn rest can have been. One that the file ends inside was never whole. */
typedef enum { TORN_NONE, TORN_ONE, TORN_MANY } torn_t;
torn_t chunk_measure_torn(frame_t file, file_place_t place);

#endif
