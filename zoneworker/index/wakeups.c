#include "zoneworker/index/wakeups.h"

void wakeups_open(wakeups_t *wakeups, tables_t *tables)
{
    const zone_shm_t *shm = &tables->arena.shm;
    *wakeups = (wakeups_t){0};
    shm->own->changed_target_count = 0;
    for (unsigned zone = 0; zone < tables->zones; zone++)
        zone_shm_attach(shm, &wakeups->lists[zone], &shm->control->zones[zone].segments[SEGMENT_CHANGED_TARGETS],
                        zone == tables->number);
}

void wakeups_fit(wakeups_t *wakeups, size_t rows)
{
    VEC_FIT_ZEROED(&wakeups->watched, rows);
    rowset_fit(&wakeups->watching, rows);
    rowset_fit(&wakeups->pursuers, rows);
    rowset_fit(&wakeups->pursuing, rows);
}

slot_t *wakeups_begin_changes(wakeups_t *wakeups, tables_t *tables, size_t most)
{
    segment_t *list = &wakeups->lists[tables->number];
    uint32_t count = tables->arena.shm.own->changed_target_count;
    wakeups->needed_bytes = MAX(wakeups->needed_bytes, (count + most + 1) * sizeof(slot_t));
    zone_shm_grow(&tables->arena.shm, list, wakeups->needed_bytes);
    return (slot_t *)list->at + count;
}

void wakeups_end_changes(wakeups_t *wakeups, tables_t *tables, const slot_t *end)
{
    tables->arena.shm.own->changed_target_count = (uint32_t)(end - (const slot_t *)wakeups->lists[tables->number].at);
}

/* Among the 64 rows of one word. It has no branch for the processor to guess, and passes over those that are awake. */
static void wake_in_word(wakeups_t *wakeups, rowset_t *awake, size_t word)
{
    const slot_t *watched = wakeups->watched.at + word * 64;
    uint64_t woken = 0;
    uint64_t asleep = ~(awake->words[word] | wakeups->pursuing.words[word]);
    for (uint64_t bits = wakeups->watching.words[word] & asleep; bits; bits &= bits - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(bits);
        woken |= (uint64_t)rowset_has(&wakeups->changed, watched[bit]) << bit;
    }
    rowset_add_word(&wakeups->pursuing, word, woken & wakeups->pursuers.words[word]);
    rowset_add_word(awake, word, woken & ~wakeups->pursuers.words[word]);
}

void wakeups_wake_watchers(wakeups_t *wakeups, tables_t *tables)
{
    const zone_shm_t *shm = &tables->arena.shm;
    bool any = false;
    rowset_fit(&wakeups->changed, shm->control->slot_count);
    for (unsigned zone = 0; zone < tables->zones; zone++) {
        uint32_t count = shm->control->zones[zone].changed_target_count;
        zone_shm_follow(shm, &wakeups->lists[zone]);
        segment_drop_retired(&wakeups->lists[zone]);
        for (uint32_t i = 0; i < count; i++)
            rowset_add(&wakeups->changed, ((const slot_t *)wakeups->lists[zone].at)[i]);
        any |= count > 0;
    }
    if (!any)
        return;
    for (size_t i = 0; i < wakeups->watching.summary_count; i++) {
        for (uint64_t used = wakeups->watching.summary[i]; used; used &= used - 1)
            wake_in_word(wakeups, &tables->changes.awake, i * 64 + (size_t)__builtin_ctzll(used));
    }
    rowset_clear(&wakeups->changed);
}

void wakeups_forget(wakeups_t *wakeups, tables_t *tables)
{
    segment_t *list = &wakeups->lists[tables->number];
    zone_control_t *own = tables->arena.shm.own;
    segment_shrink(list, peak_note(&wakeups->peak, wakeups->needed_bytes, list->bytes));
    wakeups->needed_bytes = 0;
    own->changed_target_count = 0;
}
