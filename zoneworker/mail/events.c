#include "zoneworker/mail/events.h"

#include "common/base/random.h"
#include "common/base/units.h"
#include "common/base/vec.h"

void events_resize(events_t *events, size_t room)
{
    events->kind = must_realloc(events->kind, room, sizeof *events->kind);
    events->id = must_realloc(events->id, room, sizeof *events->id);
    events->other = must_realloc(events->other, room, sizeof *events->other);
    events->amount = must_realloc(events->amount, room, sizeof *events->amount);
    events->value = must_realloc(events->value, room, sizeof *events->value);
    events->room = room;
    events->count = MIN(events->count, room);
}

void events_free(events_t *events)
{
    free(events->kind);
    free(events->id);
    free(events->other);
    free(events->amount);
    free(events->value);
    *events = (events_t){0};
}

Agro__Events events_message(const events_t *events, size_t first, size_t count)
{
    Agro__Events message = AGRO__EVENTS__INIT;
    message.n_kind = message.n_id = message.n_other = message.n_amount = message.n_value = count;
    message.kind = events->kind + first;
    message.id = events->id + first;
    message.other = events->other + first;
    message.amount = events->amount + first;
    message.value = events->value + first;
    return message;
}

uint64_t events_digest(const events_t *events)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t digest = 0;
    for (size_t i = 0; i < events->count; i++) {
        uint64_t who = (events->id[i] * odd + events->other[i]) * odd + events->kind[i];
        digest += random_mix((who * odd + (uint64_t)events->amount[i]) * odd + (uint64_t)events->value[i]);
    }
    return digest;
}
