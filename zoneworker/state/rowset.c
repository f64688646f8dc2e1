#include "zoneworker/state/rowset.h"

#include <string.h>

void rowset_fit(rowset_t *set, size_t rows)
{
    size_t had = set->summary_count;
    size_t count = rows / 4096 + 1;
    if (count <= had)
        return;
    set->words = must_realloc(set->words, count * 64, sizeof(uint64_t));
    set->summary = must_realloc(set->summary, count, sizeof(uint64_t));
    memset(set->words + had * 64, 0, (count - had) * 64 * sizeof(uint64_t));
    memset(set->summary + had, 0, (count - had) * sizeof(uint64_t));
    set->summary_count = count;
}

void rowset_free(rowset_t *set)
{
    free(set->words);
    free(set->summary);
    *set = (rowset_t){0};
}

void rowset_add_all(rowset_t *set, const rowset_t *other)
{
    for (size_t i = 0; i < other->summary_count; i++) {
        for (uint64_t used = other->summary[i]; used; used &= used - 1) {
            size_t word = i * 64 + (size_t)__builtin_ctzll(used);
            rowset_add_word(set, word, other->words[word]);
        }
    }
}

void rowset_remove_all(rowset_t *set, const rowset_t *other)
{
    for (size_t i = 0; i < set->summary_count; i++) {
        for (uint64_t used = set->summary[i] & other->summary[i]; used; used &= used - 1) {
            size_t word = i * 64 + (size_t)__builtin_ctzll(used);
            set->words[word] &= ~other->words[word];
            set->summary[i] &= ~((uint64_t)!set->words[word] << word % 64);
        }
    }
}

bool rowset_any(const rowset_t *set)
{
    for (size_t i = 0; i < set->summary_count; i++) {
        if (set->summary[i])
            return true;
    }
    return false;
}

void rowset_list(const rowset_t *set, rows_t *rows)
{
    size_t count = 0;
    for (size_t i = 0; i < set->summary_count; i++) {
        for (uint64_t used = set->summary[i]; used; used &= used - 1) {
            size_t word = i * 64 + (size_t)__builtin_ctzll(used);
            VEC_RESERVE(rows, count + 64);
            for (uint64_t bits = set->words[word]; bits; bits &= bits - 1)
                rows->at[count++] = (row_t)(word * 64 + (size_t)__builtin_ctzll(bits));
        }
    }
    rows->count = count;
}

void rowset_clear(rowset_t *set)
{
    for (size_t i = 0; i < set->summary_count; i++) {
        for (uint64_t used = set->summary[i]; used; used &= used - 1)
            set->words[i * 64 + (size_t)__builtin_ctzll(used)] = 0;
        set->summary[i] = 0;
    }
}

void rowset_drain(rowset_t *set, rows_t *rows)
{
    rowset_list(set, rows);
    rowset_clear(set);
}
