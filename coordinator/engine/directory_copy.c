#include "coordinator/engine/directory_copy.h"

/* In one tick. */
enum { IDS_MAX = 2048, SLOTS_MAX = 65536 };

void directory_copy_open(directory_copy_t *copy, uint32_t size)
{
    size = (size + DIRECTORY_LINE - 1) / DIRECTORY_LINE * DIRECTORY_LINE;
    *copy = (directory_copy_t){.copy = {must_calloc(size, sizeof(directory_entry_t)), size}};
}

void directory_copy_close(directory_copy_t *copy)
{
    free(copy->copy.entries);
    *copy = (directory_copy_t){0};
}

void directory_copy_update(directory_copy_t *copy, const directory_t *original, uint64_t id)
{
    if (!directory_copy_is_open(copy))
        return;
    slot_t slot = directory_find(original, id)->slot;
    directory_entry_t *entry = directory_find(&copy->copy, id);
    if (slot)
        *entry = (directory_entry_t){id, slot, 0};
    else if (entry->id)
        directory_remove(&copy->copy, entry);
}

/* It goes by slot, since entries move about within the original. */
bool directory_copy_fill(directory_copy_t *copy, const directory_t *original, const view_t *views, uint32_t slot_count)
{
    slot_t end = MIN(slot_count, copy->next_slot + SLOTS_MAX);
    for (unsigned ids = 0; copy->next_slot < end && ids < IDS_MAX; copy->next_slot++) {
        if (views[copy->next_slot].flags & IS_PRESENT) {
            directory_copy_update(copy, original, views[copy->next_slot].id);
            ids++;
        }
    }
    return copy->next_slot >= slot_count;
}
