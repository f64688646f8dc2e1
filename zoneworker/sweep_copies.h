/* Plain copies of entities that a sweep has yet to turn into records. A tick pays only for the copy, and the rest is
 * done in spare time. Copies name others by slot, so no slot is reused while a sweep is open. */
#ifndef ZONEWORKER_BACKLOG_H
#define ZONEWORKER_BACKLOG_H

#include "zoneworker/tables/records.h"

typedef struct {
    uint8_t *at;
    size_t written, read;
} backlog_page_t;

/* A zeroed one is empty. It holds each entity at most once. */
typedef struct {
    VEC(backlog_page_t) pages, spare;
} backlog_t;

/* Getting fresh memory can cost far more than the copy, above all on a virtual machine. This gets
 * one more page of what the ticks are likely to need, or returns false if there is enough. */
bool backlog_warm_up(backlog_t *backlog, const world_t *world);

/* False for an entity with rare state, marks or long lists, which must be taken at once. */
bool backlog_add(backlog_t *backlog, const world_t *world, const entity_t *entity);

static inline bool backlog_is_empty(const backlog_t *backlog)
{
    return !backlog->pages.count;
}

/* Moves one entity to `records`, and returns its share of the state hash. */
uint64_t backlog_take(backlog_t *backlog, const world_t *world, records_t *records);

void backlog_free(backlog_t *backlog);

#endif
