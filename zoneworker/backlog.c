#include "zoneworker/backlog.h"

#include <string.h>
#include <sys/mman.h>

/* A page is one huge page, which spares the tick 512 page faults. */
enum { PAGE_BYTES = 2 << 20, LISTS_MAX = 256 };

/* A copy is the row, the entries, their slots and the haters. */
static size_t copy_bytes(const entity_t *entity)
{
    size_t slots = ((size_t)entity->hate_count + entity->hater_count + 1) / 2 * 2;
    return sizeof *entity + entity->hate_count * sizeof(entry_t) + slots * sizeof(slot_t);
}

static uint8_t *take_room(backlog_t *backlog, size_t bytes)
{
    if (backlog_is_empty(backlog) || backlog->pages.at[backlog->pages.count - 1].written + bytes > PAGE_BYTES) {
        uint8_t *at = aligned_alloc(PAGE_BYTES, PAGE_BYTES);
        if (!at)
            return NULL;
        madvise(at, PAGE_BYTES, MADV_HUGEPAGE);
        *VEC_ADD(&backlog->pages) = (backlog_page_t){.at = at};
    }
    backlog_page_t *page = &backlog->pages.at[backlog->pages.count - 1];
    page->written += bytes;
    return page->at + page->written - bytes;
}

static uint8_t *put(uint8_t *to, const void *from, size_t bytes)
{
    return (uint8_t *)memcpy(to, from, bytes) + bytes;
}

bool backlog_add(backlog_t *backlog, const world_t *world, const entity_t *entity)
{
    records_prefetch(world, entity);
    if (entity->rare || entity->flags & HAS_MARKS || entity->hate_count + entity->hater_count > LISTS_MAX)
        return false;
    uint8_t *to = take_room(backlog, copy_bytes(entity));
    if (!to)
        return false;
    hates_t hates = hates_of(world, entity);
    to = put(to, entity, sizeof *entity);
    to = put(to, hates.entries, hates.count * sizeof(entry_t));
    to = put(to, hates.slots, hates.count * sizeof(slot_t));
    put(to, haters_of(world, entity), entity->hater_count * sizeof(slot_t));
    return true;
}

uint64_t backlog_take(backlog_t *backlog, const world_t *world, records_t *records)
{
    backlog_page_t *page = &backlog->pages.at[backlog->pages.count - 1];
    const entity_t *entity = (const entity_t *)(page->at + page->read);
    const entry_t *entries = (const entry_t *)(entity + 1);
    const slot_t *slots = (const slot_t *)(entries + entity->hate_count);
    uint64_t hash = records_add_copy(records, world, entity, (hates_t){slots, entries, entity->hate_count},
                                     slots + entity->hate_count);
    page->read += copy_bytes(entity);
    if (page->read == page->written)
        free(backlog->pages.at[--backlog->pages.count].at);
    return hash;
}

void backlog_free(backlog_t *backlog)
{
    for (size_t i = 0; i < backlog->pages.count; i++)
        free(backlog->pages.at[i].at);
    VEC_FREE(&backlog->pages);
}
