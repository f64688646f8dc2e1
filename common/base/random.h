/* Seeded random numbers that are the same on every machine. */
#ifndef COMMON_BASE_RANDOM_H
#define COMMON_BASE_RANDOM_H

#include <stdint.h>

/* Any value is a good seed. */
typedef struct {
    uint64_t state;
} random_t;

/* Spreads every bit of the input over the output, one to one. */
static inline uint64_t random_mix(uint64_t value)
{
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

static inline uint64_t random_next(random_t *random)
{
    return random_mix(random->state += UINT64_C(0x9e3779b97f4a7c15));
}

/* From 0 to bound - 1. */
static inline uint32_t random_below(random_t *random, uint32_t bound)
{
    return (uint32_t)((random_next(random) >> 32) * bound >> 32);
}

#endif
