#include "zoneworker/state/slot_search.h"

uint32_t search_portable(const slot_t *slots, uint32_t count, slot_t wanted)
{
    uint32_t at = 0;
    while (at < count && slots[at] != wanted)
        at++;
    return at;
}

#ifdef __x86_64__
#include <immintrin.h>

__attribute__((target("avx2"))) static uint32_t search_avx2(const slot_t *slots, uint32_t count, slot_t wanted)
{
    __m256i key = _mm256_set1_epi32((int)wanted);
    for (uint32_t at = 0; at < count; at += 8) {
        __m256i equal = _mm256_cmpeq_epi32(_mm256_loadu_si256((const __m256i *)(slots + at)), key);
        unsigned matches = (unsigned)_mm256_movemask_epi8(equal);
        if (matches)
            return MIN(count, at + (uint32_t)__builtin_ctz(matches) / 4);
    }
    return count;
}
#endif

uint32_t search_long(const slot_t *slots, uint32_t count, slot_t wanted)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return search_avx2(slots, count, wanted);
#endif
    return search_portable(slots, count, wanted);
}
