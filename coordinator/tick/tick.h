/* What goes into a tick and what comes out, as the clients, the engine and the store pass them to each other. */
#ifndef COORDINATOR_TICK_TICK_H
#define COORDINATOR_TICK_TICK_H

#include "common/model/settings.h"
#include "common/model/vocabulary.h"
#include "coordinator/tick/built_maps.h"
#include "coordinator/tick/copier.h"

enum { TICK_COMMANDS_MAX = 16000000, TICK_BATCHES_MAX = QUEUE_BATCHES_MAX + 384, DETAIL_BYTES = 160 };
enum { OPEN_INSTANCES_MAX = 1000000 };

/* One that has its map from an `open` command. */
typedef struct {
    uint64_t instance;
    uint32_t map; /* its number */
} open_instance_t;

typedef VEC(open_instance_t) open_instances_t;

typedef struct {
    const uint8_t *at;
    size_t bytes;
} frame_t;

typedef struct {
    frame_t commands; /* a packed Commands message as the client sent it; the engine unpacks and checks it */
    uint32_t count;
    uint64_t number;
    uint64_t client; /* the key of its sender's name, if that has a lease: the players that it spawns are that one's */
    /* Set as the tick runs. If not REASON_NONE (malformed, no_memory or poisoned), none of the batch applied, and the
     * tick is the same as if it had been left out. */
    reason_t refused;
    char detail[DETAIL_BYTES];
} tick_batch_t;

typedef struct {
    tick_batch_t *batches; /* in input order */
    size_t batch_count;
    const settings_t *settings; /* if not NULL, they apply from this tick on; from settings_merge */
    uint64_t on_request;        /* which of EVENTS_ON_REQUEST anybody wants; changes no state */
    bool is_stored;             /* it has applied before, so no batch may be refused for want of memory */
    const built_maps_t *maps;   /* with settings: those of their maps that the engine does not hold */
    frame_t areas;              /* an area_list_t, if any client watches one; changes no state */
} tick_input_t;

typedef struct {
    uint32_t batch, row; /* the batch's index in the input */
    reason_t reason;
} tick_refusal_t;

typedef struct {
    tick_t tick;
    const frame_t *events; /* packed Events messages that hold every kind in EVENTS_DEFAULT */
    size_t event_frames;
    /* Packed Events of the kinds in `on_request`. A client gets them after the others. */
    const frame_t *requested;
    size_t requested_frames;
    /* With `areas`: packed Events of `entered` and `left`; and the piece_t of each frame of the three sorts, in turn.
     */
    const frame_t *crossings;
    size_t crossing_frames;
    const frame_t *pieces;
    const tick_refusal_t *refusals; /* by batch, then row */
    size_t refusal_count;
    uint64_t event_count;
    uint64_t digest;  /* of the default events, whatever the zones; 0 if there are none */
    copier_t *copier; /* to copy the events with, or NULL */
} tick_outcome_t;

#endif
