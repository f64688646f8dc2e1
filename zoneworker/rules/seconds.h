/* Whole seconds of world time. Each belongs to the first tick at or after it. */
#ifndef ZONEWORKER_RULES_SECONDS_H
#define ZONEWORKER_RULES_SECONDS_H

#include "zoneworker/tables/world.h"

/* More than one only if a tick is longer than a second. */
static inline int64_t seconds_in_this_tick(const world_t *world)
{
    int64_t tick_us = world->settings->tick_us;
    return world->now ? world->now * tick_us / SECOND_US - (world->now - 1) * tick_us / SECOND_US : 1;
}

static inline tick_t tick_of_next_second(const world_t *world)
{
    int64_t tick_us = world->settings->tick_us;
    return ticks_of((world->now * tick_us / SECOND_US + 1) * SECOND_US, tick_us);
}

#endif
