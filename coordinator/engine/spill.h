/* Moves segments to nameless files on disk when work that cannot be refused does not fit in shared memory, and back
 * when they fit again. A file's pages count against neither /dev/shm nor AGRO_SHM_LIMIT, and a cgroup can drop them.
 * A move stops the workers. It keeps each segment's descriptor number, and its address in the coordinator. */
#ifndef COORDINATOR_ENGINE_SPILL_H
#define COORDINATOR_ENGINE_SPILL_H

#include "coordinator/engine/workers.h"

typedef struct {
    workers_t *workers;
    const char *data_dir; /* or NULL */
    bool is_forbidden;    /* the work in hand can be refused instead */
    bool is_fresh;        /* something has moved to disk since the last spill_tend */
    tick_t look_tick;     /* when next to look for room to move back */
} spill_t;

/* After a shortage: moves the buffers, or the tables if the buffers are on disk already. True if another try may
 * succeed. */
bool spill_make_room(spill_t *spill);

/* Between ticks, while no question is open. Costs next to nothing while nothing is on disk. */
void spill_tend(spill_t *spill, tick_t next_tick);

#endif
