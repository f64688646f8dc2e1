/* The events of recent ticks, held once for all clients, each of which reads them at its own pace. */
#ifndef COORDINATOR_CLIENTS_EVENT_HISTORY_H
#define COORDINATOR_CLIENTS_EVENT_HISTORY_H

#include "common/base/vec.h"
#include "common/shm/areas.h"
#include "coordinator/clients/outgoing.h"

typedef struct {
    piece_t *at;
    size_t count;
} pieces_t;

typedef struct {
    tick_t tick;
    uint32_t default_frames; /* those of the requested kinds follow */
    uint32_t common_frames;  /* the rest hold `entered` and `left` */
    uint64_t requested;      /* the kinds that these may hold */
    outgoing_t *outgoing;
    pieces_t *pieces; /* by frame; NULL if no area was watched */
} tick_events_t;

/* A zeroed one is empty, at tick 0. */
typedef struct {
    VEC(tick_events_t) ticks; /* only those with events, from `oldest` on */
    size_t oldest;
    size_t bytes;
    tick_t first_tick, next_tick;      /* every tick from the one up to the other is known */
    tick_t produced_from[EVENT_COUNT]; /* kinds that are made on request have been since this tick */
} event_history_t;

void event_history_free(event_history_t *history);

/* Moves on to `next_tick`. If that passes over any tick, all before it are unknown. */
void event_history_skip_to(event_history_t *history, tick_t next_tick);

/* Copies a tick's events. `on_request` is what the engine was asked for. */
void event_history_add(event_history_t *history, const tick_outcome_t *outcome, uint64_t on_request);

/* Forgets the oldest ticks until the rest fit, but never the newest. */
void event_history_trim(event_history_t *history, size_t limit_bytes);

/* Whether every event of these kinds, from this tick on, is held. */
bool event_history_holds(const event_history_t *history, tick_t from, uint64_t kinds);

/* The first tick from *cursor up to `until` that has events of these kinds, as a message, with *cursor moved past it.
 * NULL, with *cursor at `until`, if there is none. Only a frame with unwanted kinds is decoded. `area` is a serial, or
 * 0 for the whole world. */
outgoing_t *event_history_read(const event_history_t *history, tick_t *cursor, tick_t until, uint64_t kinds,
                               uint64_t area);

#endif
