/* Whole seconds of world time. Each belongs to the first tick at or after it. */
#ifndef ZONEWORKER_RULES_SECONDS_H
#define ZONEWORKER_RULES_SECONDS_H

#include "zoneworker/rules/zone.h"

/* More than one only if a tick is longer than a second. */
static inline int64_t seconds_in_this_tick(const zone_t *zone)
{
    int64_t tick_us = zone->settings->tick_us;
    return zone->now ? zone->now * tick_us / SECOND_US - (zone->now - 1) * tick_us / SECOND_US : 1;
}

static inline tick_t tick_of_next_second(const zone_t *zone)
{
    int64_t tick_us = zone->settings->tick_us;
    return ticks_of((zone->now * tick_us / SECOND_US + 1) * SECOND_US, tick_us);
}

#endif
