/* The whole-number units that everything is kept in, and their ranges. */
#ifndef COMMON_BASE_UNITS_H
#define COMMON_BASE_UNITS_H

#include <stdint.h>

typedef uint32_t tick_t;  /* counted from the world's start */
typedef int64_t threat_t; /* hundredths of a point, never negative when stored */

/* Hundredths of a unit. */
typedef struct {
    int32_t x, y, z;
} point_t;

#define SECOND_US INT64_C(1000000)
#define AMOUNT_MAX ((INT64_C(1) << 53) - 1) /* health, damage and heals */
#define THREAT_MAX INT64_MAX
#define POSITION_MAX 1000000000 /* on either side of 0; also the largest radius and speed */
#define MULT_ONE 1000
#define MULT_MAX 1000000
#define PERCENT_ALL 10000
#define LEVEL_MAX 65535
#define DURATION_MAX_US (INT64_C(1000000000) * SECOND_US)
#define TICK_NEVER UINT32_MAX
#define TICK_LIMIT UINT32_C(4000000000) /* a world stops here: after 6.3 years at 20 ticks a second */

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* One step of a comparison for qsort. */
#define RETURN_IF_DIFFERENT(a, b)                                                                                      \
    do {                                                                                                               \
        if ((a) != (b))                                                                                                \
            return (a) < (b) ? -1 : 1;                                                                                 \
    } while (0)

/* Durations round up to whole ticks. */
static inline tick_t ticks_of(int64_t duration_us, int64_t tick_us)
{
    int64_t ticks = (duration_us + tick_us - 1) / tick_us;
    return (tick_t)MIN(ticks, (int64_t)TICK_NEVER);
}

/* For amounts that are never negative: the sum, kept from 0 to the greatest. */
static inline int64_t add_clamped(int64_t total, int64_t change)
{
    int64_t sum = 0;
    return __builtin_add_overflow(total, change, &sum) ? INT64_MAX : MAX(sum, 0);
}

/* A time beyond the last tick never comes. */
static inline tick_t tick_after(tick_t start, tick_t ticks)
{
    return ticks > TICK_NEVER - start ? TICK_NEVER : start + ticks;
}

#endif
