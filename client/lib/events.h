/* One tick's events: its frames of columns turned into rows, and put in the fixed order. */
#ifndef CLIENT_LIB_EVENTS_H
#define CLIENT_LIB_EVENTS_H

#include "client/agro.h"
#include "proto/agro.pb-c.h"

/* A zeroed one is empty. */
typedef struct {
    agro_event_t *at;
    size_t count, room;
    /* For sorting. */
    agro_event_t *spare;
    struct sort_key *keys;
    size_t sort_room;
} lib_events_t;

/* Appends the kinds whose bit is in `wanted`. AGRO_ERROR_PROTOCOL if the columns differ in length. */
agro_status_t lib_events_add(lib_events_t *events, const Agro__Events *frame, uint64_t wanted);

/* A stable sort by id. False if memory ran out. */
bool lib_events_sort(lib_events_t *events);

/* Drops all but those of these kinds. */
void lib_events_keep(lib_events_t *events, uint64_t kinds);

void lib_events_free(lib_events_t *events);

#endif
