/* Waking the NPCs whose targets have changed, in whichever zone. Each zone lists its hated entities whose views have
 * changed since the last Think, and every zone reads every list as Think begins. */
#ifndef ZONEWORKER_STIRS_H
#define ZONEWORKER_STIRS_H

#include "zoneworker/tables/world.h"

typedef struct {
    segment_t lists[WORKERS_MAX];
    peak_t peak;
    rowset_t stirred; /* of slots */
    rows_t rows;
} stirs_t;

void stirs_open(stirs_t *stirs, world_t *world);

/* Only while views are being published. */
void stirs_add(stirs_t *stirs, world_t *world, slot_t slot);

void stirs_wake_watchers(stirs_t *stirs, world_t *world);

/* Once every zone has woken its watchers. */
void stirs_forget(stirs_t *stirs, world_t *world);

#endif
