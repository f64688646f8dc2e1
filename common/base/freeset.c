#include "common/base/freeset.h"

#include "common/base/debug.h"

static void make_room(freeset_t *set, uint32_t number)
{
    for (unsigned level = 0; level < FREESET_LEVELS; level++) {
        number /= 64;
        while (set->levels[level].count <= number)
            *VEC_ADD(&set->levels[level]) = 0;
    }
}

void freeset_add(freeset_t *set, uint32_t number)
{
    DEBUG_ASSERT(!freeset_has(set, number));
    if (number / 64 >= set->levels[0].count)
        make_room(set, number);
    set->count++;
    for (unsigned level = 0; level < FREESET_LEVELS; level++, number /= 64) {
        uint64_t *word = &set->levels[level].at[number / 64];
        uint64_t was = *word;
        *word |= UINT64_C(1) << number % 64;
        if (was)
            return;
    }
}

void freeset_remove(freeset_t *set, uint32_t number)
{
    DEBUG_ASSERT(freeset_has(set, number));
    set->count--;
    for (unsigned level = 0; level < FREESET_LEVELS; level++, number /= 64) {
        if (set->levels[level].at[number / 64] &= ~(UINT64_C(1) << number % 64))
            return;
    }
}

uint32_t freeset_lowest(const freeset_t *set)
{
    DEBUG_ASSERT(set->count);
    uint32_t number = 0;
    while (!set->levels[FREESET_LEVELS - 1].at[number])
        number++;
    for (unsigned level = FREESET_LEVELS; level-- > 0;)
        number = number * 64 + (uint32_t)__builtin_ctzll(set->levels[level].at[number]);
    return number;
}

uint32_t freeset_take_lowest(freeset_t *set)
{
    uint32_t number = freeset_lowest(set);
    freeset_remove(set, number);
    return number;
}

uint32_t freeset_lower_end(freeset_t *set, uint32_t end, uint32_t most)
{
    for (; most && end && freeset_has(set, end - 1); most--)
        freeset_remove(set, --end);
    return end;
}

void freeset_free(freeset_t *set)
{
    for (unsigned level = 0; level < FREESET_LEVELS; level++)
        VEC_FREE(&set->levels[level]);
    set->count = 0;
}
