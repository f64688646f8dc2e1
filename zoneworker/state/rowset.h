/* A set of row numbers that is read out in rising order, at a cost that follows its size rather than the table's. */
#ifndef ZONEWORKER_STATE_ROWSET_H
#define ZONEWORKER_STATE_ROWSET_H

#include "common/base/prefetch.h"
#include "common/base/vec.h"

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t row_t;
typedef VEC(row_t) rows_t;

/* A zeroed one is empty and has no room. */
typedef struct {
    uint64_t *words;
    uint64_t *summary; /* a bit per word that may not be 0 */
    size_t summary_count;
} rowset_t;

void rowset_fit(rowset_t *set, size_t rows);
void rowset_free(rowset_t *set);

static inline bool rowset_has(const rowset_t *set, row_t row)
{
    return set->words[row / 64] >> row % 64 & 1;
}

static inline void rowset_add(rowset_t *set, row_t row)
{
    set->words[row / 64] |= UINT64_C(1) << row % 64;
    set->summary[row / 4096] |= UINT64_C(1) << row / 64 % 64;
}

/* Adds the rows from 64 * `word` on for which `bits` has a 1. */
static inline void rowset_add_word(rowset_t *set, size_t word, uint64_t bits)
{
    set->words[word] |= bits;
    set->summary[word / 64] |= (uint64_t)(bits != 0) << word % 64;
}

static inline void rowset_add_if(rowset_t *set, row_t row, bool is_added)
{
    rowset_add_word(set, row / 64, (uint64_t)is_added << row % 64);
}

/* Adds or removes it with no branch, for a set that is only ever asked whether it has a row. */
static inline void rowset_put(rowset_t *set, row_t row, bool is_in)
{
    set->words[row / 64] = (set->words[row / 64] & ~(UINT64_C(1) << row % 64)) | (uint64_t)is_in << row % 64;
}

static inline void rowset_remove(rowset_t *set, row_t row)
{
    if (!(set->words[row / 64] &= ~(UINT64_C(1) << row % 64)))
        set->summary[row / 4096] &= ~(UINT64_C(1) << row / 64 % 64);
}

/* Both must have room for the same rows. */
void rowset_add_all(rowset_t *set, const rowset_t *other);
void rowset_remove_all(rowset_t *set, const rowset_t *other);

bool rowset_any(const rowset_t *set);

/* Both replace the contents of `rows`. Draining empties the set. */
void rowset_list(const rowset_t *set, rows_t *rows);
void rowset_drain(rowset_t *set, rows_t *rows);
void rowset_clear(rowset_t *set);

#endif
