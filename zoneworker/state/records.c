#include "zoneworker/tables/records.h"

#include <string.h>
#include <xxhash.h>

#define VEC_ASSIGN(vec, items, wanted)                                                                                 \
    for ((vec)->count = 0; (vec)->count < (wanted); (vec)->count++)                                                    \
    VEC_RESERVE(vec, wanted), (vec)->at[(vec)->count] = (items)[(vec)->count]

static void take_lists(image_t *image, const world_t *world, const entity_t *entity, hates_t hates,
                       const slot_t *haters)
{
    for (uint32_t i = 0; i < MIN(hates.count, 16); i++)
        prefetch(&world->views[hates.slots[i]]);
    for (uint32_t i = 0; i < MIN(entity->hater_count, 16); i++)
        prefetch(&world->views[haters[i]]);
    image->hates.count = image->marks.count = image->haters.count = 0;
    for (uint32_t i = 0; i < hates.count; i++) {
        *VEC_ADD(&image->hates) = (named_entry_t){world->views[hates.slots[i]].id, hates.entries[i]};
        const marks_t *marks = entry_marks(world, &hates.entries[i]);
        if (entity->flags & HAS_MARKS)
            *VEC_ADD(&image->marks) = marks ? *marks : (marks_t){0};
    }
    for (uint32_t i = 0; i < entity->hater_count; i++)
        *VEC_ADD(&image->haters) = world->views[haters[i]].id;
}

static void take_image(image_t *image, const world_t *world, const entity_t *entity)
{
    image->head.row = *entity;
    image->head.target_id = entity->target ? world->views[entity->target].id : 0;
    image->has_rare = entity->rare != 0;
    image->rare = *entity_rare(world, entity);
    VEC_ASSIGN(&image->ledger, ledger_of(world, entity), image->rare.ledger_count);
    VEC_ASSIGN(&image->cooldowns, cooldowns_of(world, entity), image->rare.cooldown_count);
}

uint64_t records_add(records_t *records, const world_t *world, const entity_t *entity)
{
    return records_add_copy(records, world, entity, hates_of(world, entity), haters_of(world, entity));
}

uint64_t records_add_copy(records_t *records, const world_t *world, const entity_t *entity, hates_t hates,
                          const slot_t *haters)
{
    size_t start = records->words.count;
    take_lists(&records->image, world, entity, hates, haters);
    take_image(&records->image, world, entity);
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

static slot_t slot_of(const world_t *world, uint64_t id)
{
    return directory_find(&world->directory, id)->slot;
}

/* A handoff leaves the view in place, so the row must go on naming the same slots, even of those who have left. */
static void put_rare(world_t *world, const entity_t *entity, const image_t *image, bool restoring)
{
    if (image->has_rare) {
        rare_t *rare = entity_edit_rare(world, entity);
        *rare = image->rare;
        rare->owner = restoring ? slot_of(world, rare->owner_id) : world->views[entity->slot].owner;
        rare->redirect = restoring ? slot_of(world, rare->redirect_id) : world->views[entity->slot].redirect;
    }
    for (size_t i = 0; i < image->ledger.count; i++)
        ledger_add(world, entity, image->ledger.at[i].id, image->ledger.at[i].damage);
    if (image->cooldowns.count)
        cooldowns_set(world, entity, image->cooldowns.at, (uint32_t)image->cooldowns.count);
}

static bool put_lists(world_t *world, const entity_t *entity, const image_t *image)
{
    static const marks_t unmarked;
    for (uint32_t i = 0; i < image->hates.count; i++) {
        slot_t slot = slot_of(world, image->hates.at[i].id);
        if (!slot)
            return false;
        *hates_add(world, entity, slot) = image->hates.at[i].entry;
        if (image->marks.count && memcmp(&image->marks.at[i], &unmarked, sizeof unmarked) != 0)
            *hates_edit_marks(world, entity, i) = image->marks.at[i];
    }
    for (size_t i = 0; i < image->haters.count; i++) {
        slot_t slot = slot_of(world, image->haters.at[i]);
        if (!slot)
            return false;
        haters_add(world, entity, slot);
    }
    return true;
}

static bool put_image(world_t *world, image_t *image, slot_t slot, bool restoring)
{
    image->head.row.slot = slot;
    image->head.row.target = slot_of(world, image->head.target_id);
    const entity_t *entity = world_add(world, &image->head.row);
    put_rare(world, entity, image, restoring);
    neighbours_enter(world, entity);
    return put_lists(world, entity, image);
}

static bool put_records(world_t *world, const uint8_t *packed, size_t bytes, size_t first, size_t count, bool restoring)
{
    Agro__Records__Records *message = agro__records__records__unpack(NULL, bytes, packed);
    bool sound = message && message->n_length == message->n_id;
    image_t image = {0};
    for (size_t i = 0, start = 0; sound && i < MIN(message->n_id, first + count); start += message->length[i++]) {
        sound = message->length[i] && message->length[i] <= message->n_words - start;
        if (!sound || i < first)
            continue;
        slot_t slot = slot_of(world, message->id[i]);
        if (slot && restoring && world->zone_of[slot] != world->zone)
            continue;
        sound = slot && record_read(message->words + start, message->length[i], world->settings, &image) &&
                image.head.row.id == message->id[i] && put_image(world, &image, slot, restoring);
        if (sound && restoring)
            entity_publish(world, world_entity_in(world, slot));
        supply_progress(&world->arena.supply);
    }
    image_free(&image);
    if (message)
        agro__records__records__free_unpacked(message, NULL);
    return sound;
}

bool records_adopt(world_t *world, const uint8_t *packed, size_t bytes)
{
    return put_records(world, packed, bytes, 0, SIZE_MAX, false);
}

bool records_restore(world_t *world, const uint8_t *packed, size_t bytes, size_t first, size_t count)
{
    return put_records(world, packed, bytes, first, count, true);
}
