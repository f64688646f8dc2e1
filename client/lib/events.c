#include "client/lib/events.h"

#include "common/base/units.h"

#include <stdlib.h>

enum { INSERTION_SORT_MAX = 32, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

typedef struct sort_key {
    uint64_t id;
    size_t row;
} sort_key_t;

agro_status_t lib_events_add(lib_events_t *events, const Agro__Events *frame, uint64_t wanted)
{
    size_t rows = frame->n_kind;
    if (frame->n_id != rows || frame->n_other != rows || frame->n_amount != rows || frame->n_value != rows)
        return AGRO_ERROR_PROTOCOL;
    if (events->count + rows > events->room) {
        size_t room = MAX(events->count + rows, events->room * 2);
        agro_event_t *larger = reallocarray(events->at, room, sizeof *larger);
        if (!larger)
            return AGRO_ERROR_SYSTEM;
        events->at = larger;
        events->room = room;
    }
    size_t count = events->count;
    for (size_t i = 0; i < rows; i++) {
        uint16_t kind = (uint16_t)frame->kind[i];
        events->at[count] = (agro_event_t){.kind = kind,
                                           .reason = (uint16_t)(frame->kind[i] >> 16),
                                           .id = frame->id[i],
                                           .other = frame->other[i],
                                           .amount = frame->amount[i],
                                           .value = frame->value[i]};
        if (kind == AGRO_EVENT_LEG) {
            events->at[count].z = (int32_t)frame->value[i];
            events->at[count].speed = (uint32_t)((uint64_t)frame->value[i] >> 32);
        }
        count += kind < 64 && (wanted >> kind & 1);
    }
    events->count = count;
    return AGRO_OK;
}

void lib_events_keep(lib_events_t *events, uint64_t kinds)
{
    size_t count = 0;
    for (size_t i = 0; i < events->count; i++) {
        events->at[count] = events->at[i];
        count += kinds >> events->at[i].kind & 1;
    }
    events->count = count;
}

static void insertion_sort(agro_event_t *events, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        agro_event_t moving = events[i];
        size_t place = i;
        for (; place > 0 && events[place - 1].id > moving.id; place--)
            events[place] = events[place - 1];
        events[place] = moving;
    }
}

static void sort_by_digit(const sort_key_t *from, sort_key_t *to, size_t count, unsigned shift)
{
    size_t starts[DIGITS] = {0};
    for (size_t i = 0; i < count; i++)
        starts[from[i].id >> shift & (DIGITS - 1)]++;
    for (size_t digit = 0, start = 0; digit < DIGITS; digit++) {
        size_t size = starts[digit];
        starts[digit] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        to[starts[from[i].id >> shift & (DIGITS - 1)]++] = from[i];
}

/* The two arrays of events trade places, so both have the same room. */
static bool make_sort_room(lib_events_t *events)
{
    if (events->sort_room == events->room)
        return true;
    free(events->spare);
    free(events->keys);
    events->spare = calloc(events->room, sizeof *events->spare);
    events->keys = calloc(events->room * 2, sizeof *events->keys);
    events->sort_room = events->spare && events->keys ? events->room : 0;
    return events->sort_room != 0;
}

/* A radix sort of the ids alone, which passes over the digits that they all share. */
bool lib_events_sort(lib_events_t *events)
{
    size_t count = events->count;
    if (count <= INSERTION_SORT_MAX) {
        insertion_sort(events->at, count);
        return true;
    }
    if (!make_sort_room(events))
        return false;
    sort_key_t *keys = events->keys;
    sort_key_t *other_keys = events->keys + count;
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++) {
        keys[i] = (sort_key_t){events->at[i].id, i};
        differing |= events->at[i].id ^ events->at[0].id;
    }
    for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
        if (!(differing >> shift & (DIGITS - 1)))
            continue;
        sort_by_digit(keys, other_keys, count, shift);
        sort_key_t *sorted_keys = other_keys;
        other_keys = keys;
        keys = sorted_keys;
    }
    agro_event_t *sorted = events->spare;
    for (size_t i = 0; i < count; i++)
        sorted[i] = events->at[keys[i].row];
    events->spare = events->at;
    events->at = sorted;
    return true;
}

void lib_events_free(lib_events_t *events)
{
    free(events->at);
    free(events->spare);
    free(events->keys);
}
