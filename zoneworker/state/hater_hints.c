#include "zoneworker/state/hater_hints.h"

#include "common/base/random.h"
#include "common/base/steps.h"
#include "zoneworker/state/slot_search.h"

/* Learning a list costs about as much as searching all of it this many times. */
enum { SEARCHES_PER_LEARNING = 32 };

void hater_hints_free(hater_hints_t *hints)
{
    free(hints->at);
    *hints = (hater_hints_t){0};
}

/* The hint for this pair, or else the free place where it would go. */
static hater_hint_t *hint_for(const hater_hints_t *hints, slot_t hated, slot_t hater)
{
    size_t at = (random_mix((uint64_t)hated << 32 | hater) >> 32) * hints->size >> 32;
    while (hints->at[at].hated && (hints->at[at].hated != hated || hints->at[at].hater != hater))
        at = at + 1 == hints->size ? 0 : at + 1;
    COUNT_STEPS(1);
    return &hints->at[at];
}

/* A new table has room to spare beyond the lists that were worth learning, which pays for learning them again. */
static void make_room(hater_hints_t *hints, size_t count)
{
    if (2 * (hints->used + count) <= hints->size)
        return;
    size_t size = 4 * (hints->learned + count);
    hater_hints_free(hints);
    *hints = (hater_hints_t){.at = must_calloc(size, sizeof *hints->at), .size = size};
}

static void put(hater_hints_t *hints, slot_t hated, slot_t hater, uint32_t index)
{
    hater_hint_t *hint = hint_for(hints, hated, hater);
    hints->used += !hint->hated;
    *hint = (hater_hint_t){hated, hater, index};
}

static void learn(hater_hints_t *hints, slot_t hated, const slot_t *haters, uint32_t count)
{
    make_room(hints, count);
    size_t used = hints->used;
    for (uint32_t i = 0; i < count; i++)
        put(hints, hated, haters[i], i);
    hints->learned += hints->used - used;
    hints->searched = 0;
}

void hater_hints_note(hater_hints_t *hints, slot_t hated, slot_t hater, uint32_t index)
{
    if (!hints->learned)
        return;
    make_room(hints, 1);
    put(hints, hated, hater, index);
}

uint32_t hater_hints_find(hater_hints_t *hints, slot_t hated, const slot_t *haters, uint32_t count, slot_t hater)
{
    uint32_t index = hints->size ? hint_for(hints, hated, hater)->index : 0;
    if (index < count && haters[index] == hater)
        return index;
    index = search_long(haters, count, hater);
    hints->searched += index;
    COUNT_STEPS(index / SEARCHES_PER_LEARNING);
    if (hints->searched > (uint64_t)count * SEARCHES_PER_LEARNING)
        learn(hints, hated, haters, count);
    return index;
}
