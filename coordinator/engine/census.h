/* How many entities each instance has, as of the last commit. Nobody counts until the first time that it is asked: then
 * the views are counted once, and from there on the workers report what changes. */
#ifndef COORDINATOR_ENGINE_CENSUS_H
#define COORDINATOR_ENGINE_CENSUS_H

#include "common/shm/instance_table.h"
#include "coordinator/engine/memory.h"

/* A zeroed one has not counted yet. */
typedef struct {
    instance_table_t *counts;
} census_t;

/* While no worker runs, and none has changes to roll back. The slots below `slots` must have views. */
bool census_has_anyone(census_t *census, memory_t *memory, uint32_t slots, uint64_t instance);

/* At a commit. */
void census_update(census_t *census, const census_change_t *changes, size_t count);

void census_free(census_t *census);

#endif
