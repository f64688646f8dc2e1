#include "tools/bots/leg_feed.h"

#include "tools/bots/api_events.h"

enum { MESSAGES_PER_POLL = 256 };

static void take(swarm_t *swarm, const agro_message_t *message)
{
    if (message->type == AGRO_MESSAGE_FAILED)
        swarm_cut_off(swarm, message->error->message);
    if (message->type != AGRO_MESSAGE_TICK)
        return;
    swarm->results.events += message->event_count;
    for (size_t i = 0; i < message->event_count; i++)
        api_events_notify(swarm, &message->events[i], message->tick);
}

void leg_feed_poll(swarm_t *swarm)
{
    for (int i = 0; swarm->leg_client && i < MESSAGES_PER_POLL && !swarm->cut_off; i++) {
        const agro_message_t *message = agro_poll(swarm->leg_client, 0);
        if (message->type == AGRO_MESSAGE_NONE)
            return;
        take(swarm, message);
    }
}

void leg_feed_catch_up(swarm_t *swarm)
{
    while (swarm->leg_client && !swarm->cut_off && agro_world(swarm->leg_client)->next_tick < swarm_next_tick(swarm)) {
        const agro_message_t *message = connection_next(swarm->leg_client);
        if (!message || message->type == AGRO_MESSAGE_NEW_WORLD)
            swarm_cut_off(swarm, "their connection for leg events was lost");
        else
            take(swarm, message);
    }
}
