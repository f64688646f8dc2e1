/* Reads a stream's messages in order, and puts their parts together into chunks. */
#ifndef COORDINATOR_STREAM_READER_H
#define COORDINATOR_STREAM_READER_H

#include "coordinator/stream/link.h"

typedef struct {
    uint64_t serial;
    VEC(uint8_t) bytes;
} partial_t;

/* Zero all but the first three. */
typedef struct {
    link_t *link;
    uint64_t next;           /* the sequence to read */
    uint64_t last;           /* that the stream is known to have */
    VEC(partial_t) partials; /* of the present writer, which has at most one for each of its threads */
    Agro__Store__Part *part; /* the last read, which completed the chunk */
    uint8_t *whole;
} reader_t;

void reader_close(reader_t *reader);

/* The chunk lasts until the next call. One that began before the first message read is passed over. FOUND_END comes
 * after `last`. */
found_t reader_next(reader_t *reader, chunk_t *chunk);

/* Checks a message, and destroys it. Logs why if it returns NULL. */
Agro__Store__Part *reader_unpack(const link_t *link, natsMsg *message);

#endif
