#include "zoneworker/state/records.h"

#include "zoneworker/state/haters.h"
#include "zoneworker/state/ledger.h"

#include <xxhash.h>

#define VEC_ASSIGN(vec, items, wanted)                                                                                 \
    for ((vec)->count = 0; (vec)->count < (wanted); (vec)->count++)                                                    \
    VEC_RESERVE(vec, wanted), (vec)->at[(vec)->count] = (items)[(vec)->count]

static void take_lists(image_t *image, const zone_t *zone, const entity_t *entity, hates_t hates, const slot_t *haters)
{
    for (uint32_t i = 0; i < MIN(hates.count, 16); i++)
        prefetch(&zone->views[hates.slots[i]]);
    for (uint32_t i = 0; i < MIN(entity->hater_count, 16); i++)
        prefetch(&zone->views[haters[i]]);
    image->hates.count = image->marks.count = image->haters.count = 0;
    for (uint32_t i = 0; i < hates.count; i++) {
        *VEC_ADD(&image->hates) = (named_entry_t){zone->views[hates.slots[i]].id, hates.entries[i]};
        const marks_t *marks = entry_marks(zone, &hates.entries[i]);
        if (entity->flags & HAS_MARKS)
            *VEC_ADD(&image->marks) = marks ? *marks : (marks_t){0};
    }
    for (uint32_t i = 0; i < entity->hater_count; i++)
        *VEC_ADD(&image->haters) = zone->views[haters[i]].id;
}

static void leave_out_unsaved(image_t *image)
{
    static const uint8_t zeros[sizeof(rare_t)];
#define ZERO_IF_UNSAVED(name, type, max, lasts)                                                                        \
    if ((int)(lasts) == UNSAVED)                                                                                       \
        image->rare.name = 0;
    RARE_STATE(ZERO_IF_UNSAVED, SKIP_ROW, SKIP_ROW)
    image->has_rare = memcmp((const uint8_t *)&image->rare, zeros, sizeof zeros) != 0;
}

static void take_image(image_t *image, const zone_t *zone, const entity_t *entity)
{
    image->head.row = *entity;
    image->head.target_id = entity->target ? zone->views[entity->target].id : 0;
    image->has_rare = entity->rare != 0;
    rare_copy(zone, entity, &image->rare);
#define TAKE_LIST(name, ...) VEC_ASSIGN(&image->name, name##_of(zone, entity), image->rare.name.count);
    RARE_STATE(SKIP_ROW, SKIP_ROW, TAKE_LIST)
    ledger_sort(image->ledger.at, (uint32_t)image->ledger.count);
}

uint64_t records_add(records_t *records, const zone_t *zone, const entity_t *entity)
{
    return records_add_copy(records, zone, entity, hates_of(zone, entity), haters_of(zone, entity));
}

uint64_t records_add_copy(records_t *records, const zone_t *zone, const entity_t *entity, hates_t hates,
                          const slot_t *haters)
{
    size_t start = records->words.count;
    take_lists(&records->image, zone, entity, hates, haters);
    take_image(&records->image, zone, entity);
    if (entity->rare && !records->is_handoff)
        leave_out_unsaved(&records->image);
    record_write(&records->image, &records->words);
    size_t length = records->words.count - start;
    *VEC_ADD(&records->id) = entity->id;
    *VEC_ADD(&records->x) = entity->position.x;
    *VEC_ADD(&records->y) = entity->position.y;
    *VEC_ADD(&records->instance) = entity->instance;
    *VEC_ADD(&records->length) = (uint32_t)length;
    return XXH3_64bits(records->words.at + start, length * sizeof(uint64_t));
}

Agro__Records__Records records_message(const records_t *records)
{
    Agro__Records__Records message = AGRO__RECORDS__RECORDS__INIT;
    message.n_id = message.n_x = message.n_y = message.n_instance = message.n_length = records->id.count;
    message.id = records->id.at;
    message.x = records->x.at;
    message.y = records->y.at;
    message.instance = records->instance.at;
    message.length = records->length.at;
    message.n_words = records->words.count;
    message.words = records->words.at;
    return message;
}

void records_clear(records_t *records)
{
    records->id.count = records->x.count = records->y.count = records->instance.count = 0;
    records->length.count = records->words.count = 0;
}

void records_free(records_t *records)
{
    VEC_FREE(&records->id);
    VEC_FREE(&records->x);
    VEC_FREE(&records->y);
    VEC_FREE(&records->instance);
    VEC_FREE(&records->length);
    VEC_FREE(&records->words);
    image_free(&records->image);
}
