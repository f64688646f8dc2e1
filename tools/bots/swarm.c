#include "tools/bots/swarm.h"

#include "common/base/clock.h"

void swarm_cut_off(swarm_t *swarm, const char *cause)
{
    if (!swarm->cut_off)
        complain(EXIT_FAILURE, "the bots stopped: %s", cause);
    swarm->cut_off = true;
}

bool swarm_ask_for_legs(swarm_t *swarm)
{
    agro_config_t config = agro_default_config();
    config.events = EVENT_BIT(EVENT_LEG);
    return connection_open(&swarm->config->connection, config, &swarm->leg_client) == EXIT_SUCCESS;
}

uint64_t swarm_next_tick(const swarm_t *swarm)
{
    const agro_world_t *world = agro_world(swarm->client);
    return MAX(world->next_tick, world->connected_tick);
}

int64_t swarm_wall_us(const swarm_t *swarm)
{
    return (clock_now_ns() - swarm->start_ns) / 1000;
}

int64_t swarm_clock_us(const swarm_t *swarm)
{
    const agro_world_t *world = agro_world(swarm->client);
    return world->stepped ? (int64_t)((swarm_next_tick(swarm) - swarm->start_tick) * world->tick_us)
                          : swarm_wall_us(swarm);
}
