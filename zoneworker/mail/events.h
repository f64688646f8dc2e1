/* A tick's events, gathered as the columns in which they travel. */
#ifndef ZONEWORKER_MAIL_EVENTS_H
#define ZONEWORKER_MAIL_EVENTS_H

#include "common/model/vocabulary.h"

/* See Events in the protocol for what each kind puts where. */
typedef struct {
    event_kind_t kind;
    reason_t reason;
    uint64_t id, other;
    int64_t amount, value;
} event_t;

typedef struct {
    size_t count, room;
    uint32_t *kind;
    uint64_t *id, *other;
    int64_t *amount, *value;
} events_t;

enum { EVENT_BYTES = sizeof(uint32_t) + 4 * sizeof(uint64_t) };

/* Keeps the events that fit. */
void events_resize(events_t *events, size_t room);
void events_free(events_t *events);

static inline void events_add(events_t *events, event_t event)
{
    if (events->count == events->room)
        events_resize(events, 2 * events->room + 256);
    size_t at = events->count++;
    events->kind[at] = (uint32_t)event.kind | (uint32_t)event.reason << 16;
    events->id[at] = event.id;
    events->other[at] = event.other;
    events->amount[at] = event.amount;
    events->value[at] = event.value;
}

/* It points into `events`. */
Agro__Events events_message(const events_t *events, size_t first, size_t count);

/* A sum over the events, so it does not depend on which zone had which. Journals store it. */
uint64_t events_digest(const events_t *events);

#endif
