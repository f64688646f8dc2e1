#include "common/shm/directory.h"

#include "common/base/prefetch.h"

enum { LOOK_AHEAD = 48 };

static inline slot_t settled_slot(const directory_entry_t *entry)
{
    return entry->fresh ? 0 : entry->slot;
}

void directory_find_settled(const directory_t *directory, const uint64_t *ids, const uint16_t *picked, size_t count,
                            slot_t *slots)
{
    const directory_t own = *directory;
    uint32_t homes[DIRECTORY_AT_ONCE + LOOK_AHEAD];
    uint16_t missed[DIRECTORY_AT_ONCE];
    size_t missed_count = 0;
    for (size_t i = 0; i < count; i++)
        homes[i] = directory_home(&own, ids[picked[i]]);
    for (size_t i = 0; i < LOOK_AHEAD; i++) {
        homes[count + i] = 0;
        prefetch(&own.entries[homes[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t id = ids[picked[i]];
        prefetch(&own.entries[homes[i + LOOK_AHEAD]]);
        const directory_entry_t *entry = &own.entries[directory_guess(own.entries, homes[i], id)];
        slots[picked[i]] = settled_slot(entry);
        missed[missed_count] = (uint16_t)i;
        missed_count += entry->id != id;
    }
    for (size_t i = 0; i < missed_count; i++)
        prefetch(&own.entries[homes[missed[i]] + DIRECTORY_LINE]);
    for (size_t i = 0; i < missed_count; i++)
        slots[picked[missed[i]]] = settled_slot(directory_find(&own, ids[picked[missed[i]]]));
}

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
