/* Where those who have moved or despawned in this tick were as it began. It is kept only while an area is watched. */
#ifndef ZONEWORKER_INDEX_ORIGINS_H
#define ZONEWORKER_INDEX_ORIGINS_H

#include "common/shm/instance_table.h"
#include "common/shm/view.h"

typedef struct {
    uint64_t id, instance;
    point_t position;
} origin_t;

/* A zeroed one notes nothing. */
typedef struct {
    bool is_kept;
    bool notes_steps; /* some area has a rectangle, so moves within an instance matter too */
    VEC(origin_t) list;
    instance_table_t *by_id; /* 1 + the place in the list */
} origins_t;

/* Call it before the view changes. Only the first call of a tick counts, and none for one that has just spawned. */
void origins_note(origins_t *origins, const view_t *was, tick_t now);

/* NULL if it has none. */
const origin_t *origins_find(const origins_t *origins, uint64_t id);

/* Leaves it zeroed. */
void origins_free(origins_t *origins);

#endif
