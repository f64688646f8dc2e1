/* Finding a slot in a list, with vector instructions where the processor has them. */
#ifndef ZONEWORKER_STATE_SLOT_SEARCH_H
#define ZONEWORKER_STATE_SLOT_SEARCH_H

#include "common/shm/view.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* All three return the index of the first match, or `count`. The list must be readable up to a multiple of 8 slots. */
uint32_t search_portable(const slot_t *slots, uint32_t count, slot_t wanted);
uint32_t search_long(const slot_t *slots, uint32_t count, slot_t wanted);

static inline uint32_t search_slots(const slot_t *slots, uint32_t count, slot_t wanted)
{
#ifdef __SSE2__
    if (count <= 8) {
        __m128i key = _mm_set1_epi32((int)wanted);
        __m128i low = _mm_cmpeq_epi32(_mm_loadu_si128((const __m128i *)slots), key);
        __m128i high = _mm_cmpeq_epi32(_mm_loadu_si128((const __m128i *)slots + 1), key);
        unsigned matches = (unsigned)_mm_movemask_epi8(_mm_packs_epi32(low, high));
        return (uint32_t)__builtin_ctz(matches | 1U << 2 * count) / 2;
    }
#endif
    return search_long(slots, count, wanted);
}

#endif
