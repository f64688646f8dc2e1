/* The arithmetic of threat: rounded down once, never negative, and held at the greatest value rather than wrapping. */
#ifndef ZONEWORKER_RULES_THREAT_H
#define ZONEWORKER_RULES_THREAT_H

#include "common/base/units.h"

#include <stdbool.h>

__extension__ typedef unsigned __int128 wide_t;

static inline threat_t threat_clamped(wide_t threat)
{
    return threat > THREAT_MAX ? THREAT_MAX : (threat_t)threat;
}

/* For an amount of health under three multipliers. */
static inline threat_t threat_earned(int64_t amount, uint32_t first, uint32_t second, uint32_t third, uint32_t shares)
{
    const uint64_t scale = (uint64_t)MULT_ONE * MULT_ONE * MULT_ONE / 100;
    wide_t product = (wide_t)(uint64_t)amount * ((uint64_t)first * second * third);
    if (product >> 64)
        return threat_clamped(product / ((wide_t)scale * shares));
    uint64_t whole = (uint64_t)product / scale;
    return (threat_t)(shares > 1 ? whole / shares : whole);
}

static inline threat_t threat_scaled(threat_t threat, uint32_t numerator, uint32_t denominator)
{
    return threat_clamped((wide_t)(uint64_t)threat * numerator / denominator);
}

/* Whether health is at or below a percentage of the greatest. */
static inline bool is_at_or_below(int64_t hp, int64_t max_hp, uint32_t percent)
{
    return (wide_t)(uint64_t)hp * PERCENT_ALL <= (wide_t)(uint64_t)max_hp * percent;
}

#endif
