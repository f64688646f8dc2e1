/* One world's stream in NATS JetStream, as numbered messages. Any thread may use it. A call waits for as long as the
 * servers cannot answer, and logs why; it fails only if that wait is given up. */
#ifndef COORDINATOR_STREAM_LINK_H
#define COORDINATOR_STREAM_LINK_H

#include "coordinator/store/medium.h"
#include "coordinator/stream/connection.h"

enum { SUBJECT_BYTES = STREAM_WORLD_BYTES + 24 };

typedef struct {
    stream_address_t address;
    waits_t *waits;
    natsConnection *connection;
    jsCtx *js;
    char stream[SUBJECT_BYTES];
    char data_subjects[SUBJECT_BYTES]; /* a pattern for the next two */
    char chunk_subject[SUBJECT_BYTES], seal_subject[SUBJECT_BYTES];
    char pulse_subject[SUBJECT_BYTES]; /* not in the stream */
    size_t part_bytes;                 /* the most of a chunk that goes in one message */
    _Atomic uint64_t known_last;       /* the latest message that is known to have been stored */
} link_t;

/* Without `creates`, the stream must exist. Follow it with link_close either way. */
bool link_open(link_t *link, const char *place, waits_t *waits, bool creates);
void link_close(link_t *link);

/* The numbers of the stream's messages. Both are 0 if it never had one. */
typedef struct {
    uint64_t first, last;
} extent_t;

/* It reaches to every message that is known to have been stored, unless all replicas have lost some. */
bool link_extent(link_t *link, extent_t *extent);

/* For one that another cluster has told of. */
void link_note_stored(link_t *link, uint64_t sequence);

/* Sets `message`, which is to be destroyed, for FOUND_ENTRY. FOUND_END says that the stream ends just before it, and
 * FOUND_HOLE that the stream has been pruned past it or has lost messages. */
found_t link_get(link_t *link, uint64_t sequence, natsMsg **message);

/* Likewise the newest seal; FOUND_END if there is none. */
found_t link_get_seal(link_t *link, natsMsg **message);

typedef enum {
    SENT_STORED,  /* as the very next message */
    SENT_REFUSED, /* the stream has gone on, perhaps with this very message from an earlier try */
    SENT_FAULT,
} sent_t;

/* Stores a message only if the stream's last is `after`; or with 0, whatever it is. */
sent_t link_send(link_t *link, const char *subject, frame_t bytes, uint64_t after);

#endif
