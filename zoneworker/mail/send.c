#include "zoneworker/mail/send.h"

#include "common/base/inline.h"
#include "zoneworker/mail/post.h"
#include "zoneworker/state/haters.h"
#include "zoneworker/state/tables.h"

enum { AUDIENCE_LEAST = 16 };

static inline message_t *put_in_bag(zone_t *zone, unsigned bag, const entity_t *sender, const message_t *message)
{
    message_t *sent = VEC_ADD(&zone->post->bags[bag].messages);
    *sent = *message;
    sent->from = sender->slot;
    sent->from_id = sender->id;
    sent->cause = zone->cause;
    return sent;
}

ALWAYS_INLINE void send_to(zone_t *zone, const entity_t *sender, slot_t to, message_t message)
{
    put_in_bag(zone, tables_zone_of(tables_of(zone), to), sender, &message)->to = to;
}

static const audience_t *audience_of(zone_t *zone, const entity_t *hated)
{
    const tables_t *tables = tables_of(zone);
    post_t *post = zone->post;
    audience_t *audience = &post->audiences[hated->slot % AUDIENCES_KEPT];
    if (audience->hated == hated->slot && audience->round == post->round)
        return audience;
    audience->hated = hated->slot;
    audience->round = post->round;
    for (unsigned bag = 0; bag < tables->zones; bag++)
        audience->start[bag] = (uint32_t)post->bags[bag].audiences.count;
    const slot_t *haters = haters_of(zone, hated);
    for (uint32_t i = 0; i < hated->hater_count; i++)
        *VEC_ADD(&post->bags[tables_zone_of(tables, haters[i])].audiences) = haters[i];
    for (unsigned bag = 0; bag < tables->zones; bag++)
        audience->count[bag] = (uint32_t)post->bags[bag].audiences.count - audience->start[bag];
    return audience;
}

ALWAYS_INLINE void send_to_each_hater(zone_t *zone, const entity_t *sender, message_t message)
{
    const slot_t *haters = haters_of(zone, sender);
    for (uint32_t i = 0; i < sender->hater_count; i++)
        send_to(zone, sender, haters[i], message);
}

void send_to_haters(zone_t *zone, const entity_t *sender, message_t message)
{
    if (sender->hater_count < AUDIENCE_LEAST) {
        send_to_each_hater(zone, sender, message);
        return;
    }
    const audience_t *audience = audience_of(zone, sender);
    for (unsigned bag = 0; bag < tables_of(zone)->zones; bag++) {
        message.to = audience->start[bag];
        message.audience = audience->count[bag];
        if (message.audience)
            put_in_bag(zone, bag, sender, &message);
    }
}

void send_everywhere(zone_t *zone, const entity_t *sender, message_t message)
{
    for (unsigned bag = 0; bag < tables_of(zone)->zones; bag++)
        put_in_bag(zone, bag, sender, &message);
}

ALWAYS_INLINE bool event_is_wanted(const zone_t *zone, event_kind_t kind)
{
    return !(EVENT_BIT(kind) & EVENTS_ON_REQUEST) || EVENT_BIT(kind) & zone->post->on_request;
}

ALWAYS_INLINE void send_event(zone_t *zone, event_t event)
{
    if (event_is_wanted(zone, event.kind))
        events_add(EVENT_BIT(event.kind) & EVENTS_ON_REQUEST ? &zone->post->requested : &zone->post->events, event);
}
