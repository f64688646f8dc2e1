/* What a worker leaves for the coordinator after an order: bundles in shared memory. */
#ifndef ZONEWORKER_OUTBOX_H
#define ZONEWORKER_OUTBOX_H

#include "zoneworker/mail/events.h"
#include "zoneworker/state/zone_shm.h"

enum { FRAME_EVENTS_MAX = 65536 };

typedef struct {
    zone_shm_t shm;
    segment_t segment;
    peak_t peak;
} outbox_t;

void outbox_open(outbox_t *outbox, zone_shm_t shm);

/* Before the report of the last order is cleared. */
void outbox_trim(outbox_t *outbox);

/* These leave out a bundle that would be empty. */
void outbox_add(outbox_t *outbox, unsigned kind, const void *contents, size_t bytes);
void outbox_add_message(outbox_t *outbox, unsigned kind, const ProtobufCMessage *message);

/* Empties `events`. */
void outbox_add_events(outbox_t *outbox, unsigned kind, events_t *events);

#endif
