/* Sending messages. The sender and the cause are filled in here. */
#ifndef ZONEWORKER_TABLES_SEND_H
#define ZONEWORKER_TABLES_SEND_H

#include "zoneworker/tables/world.h"

static inline message_t *send_in(world_t *world, unsigned zone, const entity_t *sender, const message_t *message)
{
    message_t *sent = VEC_ADD(&world->post.bags[zone].messages);
    *sent = *message;
    sent->from = sender->slot;
    sent->from_id = sender->id;
    sent->cause = world->cause;
    return sent;
}

static inline void send_to(world_t *world, const entity_t *sender, slot_t to, message_t message)
{
    send_in(world, world->zone_of[to], sender, &message)->to = to;
}

/* A long list travels once in a round, however many messages it gets, so it must not change between them. */
void send_to_haters(world_t *world, const entity_t *sender, message_t message);

/* For the kinds that name no receiver. */
void send_everywhere(world_t *world, const entity_t *sender, message_t message);

#endif
