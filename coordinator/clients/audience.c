#include "coordinator/clients/audience.h"

#include "proto/store.pb-c.h"

#include <string.h>

typedef VEC(Agro__Area *) area_messages_t;

void audience_free(audience_t *told)
{
    for (size_t i = 0; i < told->areas.count; i++)
        free(told->areas.at[i].message.instances);
    VEC_FREE(&told->areas);
    VEC_FREE(&told->packed);
}

static told_area_t describe(const watched_area_t *area)
{
    const area_spec_t *spec = &area->spec;
    told_area_t told = {spec->serial, AGRO__AREA__INIT};
    told.message.n_instances = spec->instance_count;
    told.message.instances = memcpy(must_calloc(spec->instance_count + 1, sizeof *area->instances), area->instances,
                                    spec->instance_count * sizeof *area->instances);
    told.message.has_rectangle = spec->has_rectangle != 0;
    told.message.min_x = spec->min_x;
    told.message.min_y = spec->min_y;
    told.message.max_x = spec->max_x;
    told.message.max_y = spec->max_y;
    return told;
}

static frame_t pack_change(audience_t *told, const area_messages_t *dropped, const area_messages_t *added, bool whole)
{
    Agro__Store__Audience message = AGRO__STORE__AUDIENCE__INIT;
    message.kinds = told->kinds;
    message.is_whole = whole;
    message.dropped = dropped->at;
    message.n_dropped = whole ? 0 : dropped->count;
    message.added = added->at;
    message.n_added = added->count;
    VEC_RESERVE(&told->packed, agro__store__audience__get_packed_size(&message) + 1);
    return (frame_t){told->packed.at, agro__store__audience__pack(&message, told->packed.at)};
}

frame_t audience_pack(audience_t *told, uint64_t kinds, const watched_areas_t *areas, bool whole)
{
    bool is_empty = !kinds && !areas->all.count;
    if (kinds == told->kinds && areas->version == told->version && (!whole || is_empty))
        return (frame_t){0};
    whole |= is_empty || (told->kinds && !kinds); /* which could otherwise pack to no bytes */
    audience_t before = *told;
    *told = (audience_t){kinds, areas->version, {0}, {0}};
    VEC_RESERVE(&told->areas, areas->all.count);
    area_messages_t dropped = {0};
    area_messages_t added = {0};
    size_t old = 0;
    for (const watched_area_t *area = areas->all.at; area < areas->all.at + areas->all.count; area++) {
        for (; old < before.areas.count && before.areas.at[old].serial < area->spec.serial; old++)
            *VEC_ADD(&dropped) = &before.areas.at[old].message;
        bool is_known = old < before.areas.count && before.areas.at[old].serial == area->spec.serial;
        old += is_known;
        told_area_t *now = VEC_ADD(&told->areas);
        *now = describe(area);
        if (whole || !is_known)
            *VEC_ADD(&added) = &now->message;
    }
    for (; old < before.areas.count; old++)
        *VEC_ADD(&dropped) = &before.areas.at[old].message;
    frame_t packed = pack_change(told, &dropped, &added, whole);
    VEC_FREE(&dropped);
    VEC_FREE(&added);
    audience_free(&before);
    return packed;
}

static const watched_area_t *hold(watched_areas_t *areas, const Agro__Area *message, tick_t tick)
{
    bool is_valid = message->n_instances <= AREA_INSTANCES_MAX && message->min_x <= message->max_x &&
                    message->min_y <= message->max_y;
    return is_valid ? watched_areas_hold(areas, message, tick) : NULL;
}

void audience_apply(frame_t packed, uint64_t *kinds, watched_areas_t *areas, tick_t tick)
{
    Agro__Store__Audience *message = agro__store__audience__unpack(NULL, packed.bytes, packed.at);
    if (!message)
        return;
    *kinds = message->kinds & EVENTS_ON_REQUEST;
    if (message->is_whole)
        watched_areas_release_all(areas, 0);
    for (size_t i = 0; i < message->n_dropped; i++) {
        const watched_area_t *area = hold(areas, message->dropped[i], tick);
        while (area && area->holders)
            watched_areas_release(areas, area->spec.serial, 0);
    }
    for (size_t i = 0; i < message->n_added; i++)
        hold(areas, message->added[i], tick);
    agro__store__audience__free_unpacked(message, NULL);
}
