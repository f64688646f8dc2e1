/* Plain copies of entities that a sweep has yet to turn into records. A tick pays only for the copy, and the rest is
 * done in spare time. Copies name others by slot, so no slot is reused while a sweep is open. */
#ifndef ZONEWORKER_SWEEP_COPIES_H
#define ZONEWORKER_SWEEP_COPIES_H

#include "zoneworker/state/records.h"

typedef struct {
    uint8_t *at;
    size_t written, read;
} copies_page_t;

/* A zeroed one is empty. It holds each entity at most once. */
typedef struct {
    VEC(copies_page_t) pages, spare;
} sweep_copies_t;

/* Getting fresh memory can cost far more than the copy, above all on a virtual machine. This gets
 * one more page of what the ticks are likely to need, or returns false if there is enough. */
bool copies_warm_up(sweep_copies_t *copies, const tables_t *tables);

/* False for an entity with rare state, marks or long lists, which must be taken at once. */
bool copies_add(sweep_copies_t *copies, const tables_t *tables, const entity_t *entity);

static inline bool copies_is_empty(const sweep_copies_t *copies)
{
    return !copies->pages.count;
}

/* Moves one entity to `records`, and returns its share of the state hash. */
uint64_t copies_take(sweep_copies_t *copies, const tables_t *tables, records_t *records);

void copies_free(sweep_copies_t *copies);

#endif
