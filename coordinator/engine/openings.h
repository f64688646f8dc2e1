/* What one tick's commands do to instances, in input order. An instance has the map of its last `open` for the whole
 * tick, and a `clear` closes it only at the commit, so that those who are cleared spend their last tick within walls.
 */
#ifndef COORDINATOR_ENGINE_OPENINGS_H
#define COORDINATOR_ENGINE_OPENINGS_H

#include "coordinator/engine/census.h"
#include "coordinator/engine/instances.h"

typedef struct {
    uint64_t instance;
    uint32_t map; /* that it had before */
} opening_t;

/* With only `instances` set, it is ready. */
typedef struct {
    instances_t *instances;
    census_t census;
    /* Of this tick. Both tables hold 1 + the cause of the last such command. */
    bool is_wanted; /* it has an `open`, and the world has maps */
    instance_table_t *entered, *opened;
    VEC(opening_t) done;
    uint64_t rows; /* of the spawn tables that have been gone through */
} openings_t;

void openings_close(openings_t *openings);

/* For a command that puts someone into the instance. */
static inline void openings_note_entry(openings_t *openings, uint64_t instance, uint32_t cause)
{
    if (openings->is_wanted)
        instance_table_set(&openings->entered, instance, cause + 1);
}

/* REASON_NONE, or why the instance cannot be opened with a table of that many rows. The input must have its clears.
 * `slots` is the slot count before the tick. */
reason_t openings_judge(openings_t *openings, uint64_t instance, uint32_t cause, uint32_t rows, uint32_t slots);

/* `map` is its number. False if shared memory is full. */
bool openings_add(openings_t *openings, uint64_t instance, uint32_t cause, uint32_t map);

/* One of these ends each tick. The first needs the tick's input in memory only if there are clears. */
void openings_commit(openings_t *openings, const clear_t *clears, size_t clear_count);
void openings_undo(openings_t *openings);

#endif
