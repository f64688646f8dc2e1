/* The areas by which the workers sort events. Clients that ask for the same one share it. */
#ifndef COORDINATOR_CLIENTS_WATCHED_AREAS_H
#define COORDINATOR_CLIENTS_WATCHED_AREAS_H

#include "common/shm/areas.h"
#include "coordinator/tick/tick.h"

typedef struct {
    area_spec_t spec;
    uint64_t *instances; /* rising */
    uint64_t hash;
    tick_t from; /* every tick from this one on is sorted by it */
    uint32_t holders;
    int64_t kept_until_ns; /* even with no holder */
} watched_area_t;

/* A zeroed one is empty. */
typedef struct {
    VEC(watched_area_t) all; /* by rising serial */
    uint64_t last_serial, version;
    bool has_changed; /* since `list` was made */
    area_list_t *list;
    size_t list_bytes;
} watched_areas_t;

void watched_areas_free(watched_areas_t *areas);

/* Holds the area, which a new one does from `tick` on. The result is good until the next call. NULL for the whole
 * world, which is also what a NULL message means. */
const watched_area_t *watched_areas_hold(watched_areas_t *areas, const Agro__Area *message, tick_t tick);

/* Takes a serial of 0. */
void watched_areas_release(watched_areas_t *areas, uint64_t serial, int64_t kept_until_ns);
void watched_areas_release_all(watched_areas_t *areas, int64_t kept_until_ns);

/* As a tick begins: drops those that nobody needs, and lists the rest. Valid until the next tick begins. */
frame_t watched_areas_list(watched_areas_t *areas, int64_t now_ns);

#endif
