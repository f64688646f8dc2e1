#include "common/shm/directory.h"

static uint32_t steps(const directory_t *directory, uint32_t from, uint32_t to)
{
    return to >= from ? to - from : to + (directory->size - from);
}

/* Later entries move up into the hole, so that no search stops short of them. */
void directory_remove(const directory_t *directory, directory_entry_t *entry)
{
    directory_entry_t *entries = directory->entries;
    uint32_t hole = (uint32_t)(entry - entries);
    for (uint32_t at = (hole + 1) % directory->size; entries[at].id; at = (at + 1) % directory->size) {
        if (steps(directory, directory_home(directory, entries[at].id), at) >= steps(directory, hole, at)) {
            entries[hole] = entries[at];
            hole = at;
        }
    }
    entries[hole] = (directory_entry_t){0};
}
