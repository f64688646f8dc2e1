#include "zoneworker/tables/send.h"

#include "zoneworker/tables/lists.h"

enum { AUDIENCE_LEAST = 16 };

static const audience_t *audience_of(world_t *world, const entity_t *hated)
{
    post_t *post = &world->post;
    audience_t *audience = &post->audiences[hated->slot % AUDIENCES_KEPT];
    if (audience->hated == hated->slot && audience->round == post->round)
        return audience;
    audience->hated = hated->slot;
    audience->round = post->round;
    for (unsigned zone = 0; zone < world->zones; zone++)
        audience->start[zone] = (uint32_t)post->bags[zone].audiences.count;
    const slot_t *haters = haters_of(world, hated);
    for (uint32_t i = 0; i < hated->hater_count; i++)
        *VEC_ADD(&post->bags[world->zone_of[haters[i]]].audiences) = haters[i];
    for (unsigned zone = 0; zone < world->zones; zone++)
        audience->count[zone] = (uint32_t)post->bags[zone].audiences.count - audience->start[zone];
    return audience;
}

void send_to_haters(world_t *world, const entity_t *sender, message_t message)
{
    if (sender->hater_count < AUDIENCE_LEAST) {
        const slot_t *haters = haters_of(world, sender);
        for (uint32_t i = 0; i < sender->hater_count; i++)
            send_to(world, sender, haters[i], message);
        return;
    }
    const audience_t *audience = audience_of(world, sender);
    for (unsigned zone = 0; zone < world->zones; zone++) {
        message.to = audience->start[zone];
        message.audience = audience->count[zone];
        if (message.audience)
            send_in(world, zone, sender, &message);
    }
}

void send_everywhere(world_t *world, const entity_t *sender, message_t message)
{
    for (unsigned zone = 0; zone < world->zones; zone++)
        send_in(world, zone, sender, &message);
}
