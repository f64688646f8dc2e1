/* Taking entities out of a zone's tables as Records, and putting them in. */
#ifndef ZONEWORKER_TABLES_RECORDS_H
#define ZONEWORKER_TABLES_RECORDS_H

#include "proto/records.pb-c.h"
#include "zoneworker/tables/lists.h"
#include "zoneworker/tables/record.h"

/* The columns of a Records message. A zeroed one is empty. */
typedef struct {
    VEC(uint64_t) id, instance;
    VEC(int32_t) x, y;
    VEC(uint32_t) length;
    words_t words;
    image_t image; /* scratch */
} records_t;

/* Returns the entity's share of the state hash. */
uint64_t records_add(records_t *records, const world_t *world, const entity_t *entity);

/* Likewise, with its lists wherever they now are. */
uint64_t records_add_copy(records_t *records, const world_t *world, const entity_t *entity, hates_t hates,
                          const slot_t *haters);

/* For an entity that will be added soon. */
static inline void records_prefetch(const world_t *world, const entity_t *entity)
{
    const uint8_t *hates = pool_read(&world->arena, entity->hates);
    for (size_t offset = 0; entity->hates && offset < MIN(block_bytes(entity->hates), 256); offset += LINE_BYTES)
        prefetch(hates + offset);
    prefetch(pool_read(&world->arena, entity->haters));
}

/* It points into `records`. */
Agro__Records__Records records_message(const records_t *records);

void records_clear(records_t *records);
void records_free(records_t *records);

/* Both add entities from a packed message, and return false if it is damaged or names someone who does not exist.
 * Restoring takes only those of some rows that the directory places in this zone, and publishes their views. */
bool records_adopt(world_t *world, const uint8_t *packed, size_t bytes);
bool records_restore(world_t *world, const uint8_t *packed, size_t bytes, size_t first, size_t count);

#endif
