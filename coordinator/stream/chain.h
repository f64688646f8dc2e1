/* Writes chunks to a stream, each message on condition that it follows this writer's last. So once another cluster has
 * written one, this writer never can again. Any thread may use it, and the owner of the link's waits goes first. */
#ifndef COORDINATOR_STREAM_CHAIN_H
#define COORDINATOR_STREAM_CHAIN_H

#include "coordinator/stream/link.h"

enum { STREAM_VERSION = 1 };

typedef enum { PUT_DONE, PUT_FENCED, PUT_FAULT } put_t;

typedef struct {
    link_t *link;
    uint64_t id;
    _Atomic uint64_t last;   /* the sequence that the next message must follow */
    _Atomic int64_t sent_ns; /* when that one was first sent, if it is this writer's */
    _Atomic uint64_t serials;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    bool is_sending, owner_is_next;
    put_t state; /* anything but PUT_DONE is final */
} chain_t;

void chain_open(chain_t *chain, link_t *link, uint64_t id);
void chain_close(chain_t *chain);

/* Tries to become the writer, straight after the message `last`. Nothing else may use the chain meanwhile. */
put_t chain_claim(chain_t *chain, uint64_t last);

/* Returns once the stream has all of the chunk. `part` gives the kind, and the fields that go with that. */
put_t chain_put(chain_t *chain, Agro__Store__Part part, frame_t payload);

Agro__Store__Part chain_part(uint32_t kind);

/* Gives a stream that has no message its first, since a condition of 0 is none. */
bool chain_seed(link_t *link);

#endif
