#include "zoneworker/index/wakeups.h"

void wakeups_open(wakeups_t *wakeups, tables_t *tables)
{
    *wakeups = (wakeups_t){0};
    wakeups_follow(wakeups, tables);
    wakeups_announce(wakeups, tables);
}

void wakeups_follow(wakeups_t *wakeups, const tables_t *tables)
{
    rowset_fit(&wakeups->changed, tables->zone.slot_count);
}

void wakeups_fit(wakeups_t *wakeups, size_t rows)
{
    VEC_FIT_ZEROED(&wakeups->watched, rows);
    rowset_fit(&wakeups->watching, rows);
    rowset_fit(&wakeups->pursuers, rows);
    rowset_fit(&wakeups->pursuing, rows);
}

void wakeups_announce(const wakeups_t *wakeups, tables_t *tables)
{
    tables->arena.shm.own->has_changed_targets = rowset_any(&wakeups->changed);
}

/* Among the 64 rows of one word. It has no branch for the processor to guess, and passes over those that are awake.
 * `elsewhere` has a bit for each other zone that has changes. */
static void wake_in_word(wakeups_t *wakeups, tables_t *tables, size_t word, uint64_t elsewhere)
{
    rowset_t *awake = &tables->changes.awake;
    const slot_t *watched = wakeups->watched.at + word * 64;
    uint64_t asleep = wakeups->watching.words[word] & ~(awake->words[word] | wakeups->pursuing.words[word]);
    uint64_t woken = 0;
    for (uint64_t bits = asleep; bits; bits &= bits - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(bits);
        woken |= (uint64_t)rowset_has(&wakeups->changed, watched[bit]) << bit;
        if (elsewhere && !rowset_has(&tables->here, watched[bit]))
            woken |= (elsewhere >> tables->zone_of[watched[bit]] % WORKERS_MAX & 1) << bit;
    }
    rowset_add_word(&wakeups->pursuing, word, woken & wakeups->pursuers.words[word]);
    rowset_add_word(awake, word, woken & ~wakeups->pursuers.words[word]);
}

void wakeups_wake_watchers(wakeups_t *wakeups, tables_t *tables)
{
    uint64_t elsewhere = 0;
    for (unsigned zone = 0; zone < tables->zones; zone++) {
        if (zone != tables->number && tables->arena.shm.control->zones[zone].has_changed_targets)
            elsewhere |= UINT64_C(1) << zone;
    }
    if (!elsewhere && !rowset_any(&wakeups->changed))
        return;
    for (size_t i = 0; i < wakeups->watching.summary_count; i++) {
        for (uint64_t used = wakeups->watching.summary[i]; used; used &= used - 1)
            wake_in_word(wakeups, tables, i * 64 + (size_t)__builtin_ctzll(used), elsewhere);
    }
    rowset_clear(&wakeups->changed);
}
