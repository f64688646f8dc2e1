/* A smaller directory in the making. Rehashing a large one at once would make a tick late, so it is filled a share at a
 * time, in private memory, while the directory goes on changing. */
#ifndef COORDINATOR_ENGINE_DIRECTORY_COPY_H
#define COORDINATOR_ENGINE_DIRECTORY_COPY_H

#include "common/shm/directory.h"

/* A zeroed one is closed. */
typedef struct {
    directory_t copy;
    slot_t next_slot; /* the holders of those below are in it */
} directory_copy_t;

/* It must be closed before the original holds `size` ids. */
void directory_copy_open(directory_copy_t *copy, uint32_t size);
void directory_copy_close(directory_copy_t *copy);

static inline bool directory_copy_is_open(const directory_copy_t *copy)
{
    return copy->copy.entries != NULL;
}

/* After each lasting change to the original's entry for `id`. It does nothing to a closed one. */
void directory_copy_update(directory_copy_t *copy, const directory_t *original, uint64_t id);

/* Between transactions: copies one tick's share, and returns whether the copy is whole. */
bool directory_copy_fill(directory_copy_t *copy, const directory_t *original, const view_t *views, uint32_t slot_count);

#endif
