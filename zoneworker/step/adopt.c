#include "zoneworker/step/adopt.h"

#include "common/base/must_unpack.h"
#include "proto/records.pb-c.h"
#include "zoneworker/state/haters.h"
#include "zoneworker/state/lists.h"
#include "zoneworker/state/others.h"
#include "zoneworker/state/rare.h"
#include "zoneworker/state/record.h"
#include "zoneworker/step/publish.h"

/* A handoff leaves the view in place, so the row must go on naming the same slots, even of those who have left. */
static void put_rare(zone_t *zone, const entity_t *entity, const image_t *image, bool restoring)
{
#define PUT_VALUE(name, ...) SET_RARE(zone, entity, name, image->rare.name);
#define PUT_LIST(name, ...) name##_set(zone, entity, image->name.at, (uint32_t)image->name.count);
    RARE_STATE(SKIP_ROW, SKIP_ROW, PUT_LIST)
    if (!image->has_rare)
        return;
    RARE_STATE(PUT_VALUE, PUT_VALUE, SKIP_ROW)
    SET_RARE(zone, entity, owner, restoring ? holder_of(zone, image->rare.owner_id) : zone->views[entity->slot].owner);
    SET_RARE(zone, entity, redirect,
             restoring ? holder_of(zone, image->rare.redirect_id) : rare_view_of(zone, entity->slot)->redirect);
}

static bool put_lists(zone_t *zone, const entity_t *entity, const image_t *image)
{
    static const marks_t unmarked;
    for (uint32_t i = 0; i < image->hates.count; i++) {
        slot_t slot = holder_of(zone, image->hates.at[i].id);
        if (!slot)
            return false;
        *hates_add(zone, entity, slot) = image->hates.at[i].entry;
        if (image->marks.count && memcmp(&image->marks.at[i], &unmarked, sizeof unmarked) != 0)
            *hates_edit_marks(zone, entity, i) = image->marks.at[i];
    }
    for (size_t i = 0; i < image->haters.count; i++) {
        slot_t slot = holder_of(zone, image->haters.at[i]);
        if (!slot)
            return false;
        haters_add(zone, entity, slot);
    }
    return true;
}

static bool put_image(step_t *step, image_t *image, slot_t slot, bool restoring)
{
    zone_t *zone = step_zone(step);
    /* One that is handed off may be of a faction that the settings get only when this tick commits. */
    if (restoring && image->head.row.faction >= zone->settings->faction_count)
        return false;
    image->head.row.slot = slot;
    image->head.row.target = holder_of(zone, image->head.target_id);
    const entity_t *entity = step_add(step, &image->head.row);
    put_rare(zone, entity, image, restoring);
    neighbours_enter(&step->near, entity);
    step_file_sleeper(step, entity);
    if (!put_lists(zone, entity, image))
        return false;
    if (restoring)
        publish_entity(step, entity);
    wakeups_note_change(&step->wakeups, slot, entity->hater_count > 0);
    return true;
}

static bool put_records(step_t *step, const uint8_t *packed, size_t bytes, size_t first, size_t count, bool restoring)
{
    const tables_t *tables = &step->tables;
    Agro__Records__Records *message = agro__records__records__unpack(MUST_UNPACK, bytes, packed);
    bool sound = message && message->n_length == message->n_id;
    image_t image = {0};
    for (size_t i = 0, start = 0; sound && i < MIN(message->n_id, first + count); start += message->length[i++]) {
        sound = message->length[i] && message->length[i] <= message->n_words - start;
        if (!sound || i < first)
            continue;
        slot_t slot = holder_of(&tables->zone, message->id[i]);
        if (slot && restoring && tables->zone_of[slot] != tables->number)
            continue;
        sound = slot && record_read(message->words + start, message->length[i], tables->zone.settings, &image) &&
                image.head.row.id == message->id[i] && put_image(step, &image, slot, restoring);
        zone_shm_heartbeat(step_shm(step));
    }
    wakeups_announce(&step->wakeups, &step->tables);
    image_free(&image);
    if (message)
        agro__records__records__free_unpacked(message, NULL);
    return sound;
}

bool adopt_handoffs(step_t *step, const uint8_t *packed, size_t bytes)
{
    return put_records(step, packed, bytes, 0, SIZE_MAX, false);
}

bool adopt_restored(step_t *step, const uint8_t *packed, size_t bytes, size_t first, size_t count)
{
    return put_records(step, packed, bytes, first, count, true);
}
