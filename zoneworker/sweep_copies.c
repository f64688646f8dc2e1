#include "zoneworker/sweep_copies.h"

#include "zoneworker/state/haters.h"

#include <string.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 512 << 10, LISTS_MAX = 256 };

/* The undo log's size tells how much a tick changes. At half load, a sweep's copies come to about this many logs. */
enum { UNDO_LOGS_PER_SWEEP = 16, USUAL_COPY_BYTES = 224 };

/* A copy is the row, the entries, their slots and the haters. */
static size_t copy_bytes(const entity_t *entity)
{
    size_t slots = ((size_t)entity->hate_count + entity->hater_count + 1) / 2 * 2;
    return sizeof *entity + entity->hate_count * sizeof(entry_t) + slots * sizeof(slot_t);
}

static uint8_t *new_page(void)
{
    void *at = mmap(NULL, PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    return at == MAP_FAILED ? NULL : at;
}

bool copies_warm_up(sweep_copies_t *copies, const tables_t *tables)
{
    size_t wanted = MIN(tables->arena.log.bytes * UNDO_LOGS_PER_SWEEP, tables->entity_count * USUAL_COPY_BYTES);
    uint8_t *at = copies->spare.count < wanted / PAGE_BYTES ? new_page() : NULL;
    if (!at)
        return false;
    *VEC_ADD(&copies->spare) = (copies_page_t){.at = at};
    return true;
}

static uint8_t *take_room(sweep_copies_t *copies, size_t bytes)
{
    if (copies_is_empty(copies) || copies->pages.at[copies->pages.count - 1].written + bytes > PAGE_BYTES) {
        uint8_t *at = copies->spare.count ? copies->spare.at[--copies->spare.count].at : new_page();
        if (!at)
            return NULL;
        *VEC_ADD(&copies->pages) = (copies_page_t){.at = at};
    }
    copies_page_t *page = &copies->pages.at[copies->pages.count - 1];
    page->written += bytes;
    return page->at + page->written - bytes;
}

static uint8_t *put(uint8_t *to, const void *from, size_t bytes)
{
    return (uint8_t *)memcpy(to, from, bytes) + bytes;
}

bool copies_add(sweep_copies_t *copies, const tables_t *tables, const entity_t *entity)
{
    records_prefetch(&tables->zone, entity);
    if (entity->rare || entity->flags & HAS_MARKS || entity->hate_count + entity->hater_count > LISTS_MAX)
        return false;
    uint8_t *to = take_room(copies, copy_bytes(entity));
    if (!to)
        return false;
    hates_t hates = hates_of(&tables->zone, entity);
    to = put(to, entity, sizeof *entity);
    to = put(to, hates.entries, hates.count * sizeof(entry_t));
    to = put(to, hates.slots, hates.count * sizeof(slot_t));
    put(to, haters_of(&tables->zone, entity), entity->hater_count * sizeof(slot_t));
    return true;
}

uint64_t copies_take(sweep_copies_t *copies, const tables_t *tables, records_t *records)
{
    copies_page_t *page = &copies->pages.at[copies->pages.count - 1];
    const entity_t *entity = (const entity_t *)(page->at + page->read);
    const entry_t *entries = (const entry_t *)(entity + 1);
    const slot_t *slots = (const slot_t *)(entries + entity->hate_count);
    uint64_t hash = records_add_copy(records, &tables->zone, entity, (hates_t){slots, entries, entity->hate_count},
                                     slots + entity->hate_count);
    page->read += copy_bytes(entity);
    if (page->read == page->written)
        munmap(copies->pages.at[--copies->pages.count].at, PAGE_BYTES);
    return hash;
}

void copies_free(sweep_copies_t *copies)
{
    for (size_t i = 0; i < copies->pages.count; i++)
        munmap(copies->pages.at[i].at, PAGE_BYTES);
    for (size_t i = 0; i < copies->spare.count; i++)
        munmap(copies->spare.at[i].at, PAGE_BYTES);
    VEC_FREE(&copies->pages);
    VEC_FREE(&copies->spare);
}
