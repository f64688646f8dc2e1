/* Gathering a zone's entities as the columns of a Records message. step/adopt.h puts them back in. */
#ifndef ZONEWORKER_STATE_RECORDS_H
#define ZONEWORKER_STATE_RECORDS_H

#include "proto/records.pb-c.h"
#include "zoneworker/state/lists.h"
#include "zoneworker/state/record.h"
#include "zoneworker/state/tables.h"

/* The columns of a Records message. A zeroed one is empty. */
typedef struct {
    VEC(uint64_t) id, instance;
    VEC(int32_t) x, y;
    VEC(uint32_t) length;
    words_t words;
    image_t image;   /* scratch */
    bool is_handoff; /* it takes UNSAVED state too */
} records_t;

/* Returns the entity's share of the state hash. */
uint64_t records_add(records_t *records, const zone_t *zone, const entity_t *entity);

/* Likewise, with its lists wherever they now are. */
uint64_t records_add_copy(records_t *records, const zone_t *zone, const entity_t *entity, hates_t hates,
                          const slot_t *haters);

/* For an entity that will be added soon. */
static inline void records_prefetch(const zone_t *zone, const entity_t *entity)
{
    const uint8_t *hates = pool_read(&const_tables_of(zone)->arena, entity->hates);
    for (size_t offset = 0; entity->hates && offset < MIN(block_bytes(entity->hates), 256); offset += LINE_BYTES)
        prefetch(hates + offset);
    prefetch(pool_read(&const_tables_of(zone)->arena, entity->haters));
}

/* It points into `records`. */
Agro__Records__Records records_message(const records_t *records);

void records_clear(records_t *records);
void records_free(records_t *records);

#endif
