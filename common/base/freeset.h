/* A set of unused numbers that finds its lowest in a few steps. Reusing the lowest keeps a table's far end empty. */
#ifndef COMMON_BASE_FREESET_H
#define COMMON_BASE_FREESET_H

#include "common/base/vec.h"

#include <stdbool.h>
#include <stdint.h>

enum { FREESET_LEVELS = 4 };

/* A zeroed one is empty. It takes a bit for each number up to the greatest that it has held. */
typedef struct {
    VEC(uint64_t) levels[FREESET_LEVELS]; /* a bit per number; then a bit per word of the level before that is not 0 */
    size_t count;
} freeset_t;

static inline bool freeset_has(const freeset_t *set, uint32_t number)
{
    return number / 64 < set->levels[0].count && set->levels[0].at[number / 64] >> number % 64 & 1;
}

/* The first must not have the number yet, and the second must. */
void freeset_add(freeset_t *set, uint32_t number);
void freeset_remove(freeset_t *set, uint32_t number);

/* The set must not be empty. */
uint32_t freeset_lowest(const freeset_t *set);
uint32_t freeset_take_lowest(freeset_t *set);

/* Removes up to `most` numbers that run down without a gap from just below `end`, and returns the new end. */
uint32_t freeset_lower_end(freeset_t *set, uint32_t end, uint32_t most);

void freeset_free(freeset_t *set);

#endif
