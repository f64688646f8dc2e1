/* The directory maps the game's ids to slots: a hash table with linear probing, from the start of a cache line.
 * Only the coordinator writes it, and only while no worker runs. */
#ifndef COMMON_SHM_DIRECTORY_H
#define COMMON_SHM_DIRECTORY_H

#include "common/base/prefetch.h"
#include "common/base/steps.h"
#include "common/shm/view.h"

typedef struct {
    uint64_t id; /* 0: free */
    slot_t slot;
    uint32_t fresh; /* if it spawned in this tick: 1 + the index of that verdict */
} directory_entry_t;

enum { DIRECTORY_LINE = 64 / sizeof(directory_entry_t) };

typedef struct {
    directory_entry_t *entries;
    uint32_t size; /* a multiple of DIRECTORY_LINE; at least one entry is always free */
} directory_t;

/* Games often put a second small number in an id's high half, so that is spread out before the halves meet. */
static inline uint32_t directory_home(const directory_t *directory, uint64_t id)
{
    uint64_t folded = id + (id >> 32) * UINT64_C(0xbf58476d1ce4e5b9);
    return (uint32_t)((folded * UINT64_C(0x9e3779b97f4a7c15) >> 32) * directory->size >> 32) / DIRECTORY_LINE *
           DIRECTORY_LINE;
}

static inline void directory_prefetch(const directory_t *directory, uint64_t id)
{
    prefetch(&directory->entries[directory_home(directory, id)]);
}

/* Most ids are in their first line, where this finds them with no branch for the processor to guess. */
static inline uint32_t directory_guess(const directory_entry_t *entries, uint32_t home, uint64_t id)
{
    const directory_entry_t *line = &entries[home];
    return home + ((line[1].id == id) + 2U * (line[2].id == id) + 3U * (line[3].id == id)) % DIRECTORY_LINE;
}

/* The entry of `id`, or else the free one where it would go, whose slot is 0. */
static inline directory_entry_t *directory_find(const directory_t *directory, uint64_t id)
{
    uint32_t at = directory_guess(directory->entries, directory_home(directory, id), id);
    while (directory->entries[at].id != id && directory->entries[at].id) {
        at = at + 1 == directory->size ? 0 : at + 1;
        COUNT_STEPS(1);
    }
    return &directory->entries[at];
}

void directory_remove(const directory_t *directory, directory_entry_t *entry);

#endif
