#include "zoneworker/mail/sort.h"

static bool is_before(uint32_t cause, uint64_t from_id, uint32_t other_cause, uint64_t other_from_id)
{
    return (cause < other_cause) | ((cause == other_cause) & (from_id < other_from_id));
}

static void merge(const sort_key_t *from, sort_key_t *to, uint32_t start, uint32_t middle, uint32_t end)
{
    uint32_t left = start;
    uint32_t right = middle;
    while (left < middle && right < end) {
        bool takes_right = is_before(from[right].cause, from[right].from_id, from[left].cause, from[left].from_id);
        to[start++] = from[takes_right ? right : left];
        right += takes_right;
        left += !takes_right;
    }
    while (left < middle)
        to[start++] = from[left++];
    while (right < end)
        to[start++] = from[right++];
}

/* Each zone's messages are usually in order already, so this merges the runs that it finds. */
void sort_messages(sorter_t *sorter, messages_t *messages)
{
    uint32_t count = (uint32_t)messages->count;
    const message_t *all = messages->at;
    sorter->runs.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || is_before(all[i].cause, all[i].from_id, all[i - 1].cause, all[i - 1].from_id))
            *VEC_ADD(&sorter->runs) = i;
    }
    size_t run_count = sorter->runs.count;
    if (run_count <= 1)
        return;
    *VEC_ADD(&sorter->runs) = count;
    VEC_RESERVE(&sorter->keys, 2 * (size_t)count);
    uint32_t *runs = sorter->runs.at;
    sort_key_t *from = sorter->keys.at;
    sort_key_t *to = from + count;
    for (uint32_t i = 0; i < count; i++)
        from[i] = (sort_key_t){all[i].from_id, all[i].cause, i};
    while (run_count > 1) {
        for (size_t i = 0; i < run_count; i += 2) {
            merge(from, to, runs[i], runs[i + 1], runs[MIN(i + 2, run_count)]);
            runs[i / 2] = runs[i];
        }
        run_count = (run_count + 1) / 2;
        runs[run_count] = count;
        sort_key_t *merged = to;
        to = from;
        from = merged;
    }
    VEC_RESERVE(&sorter->sorted, count);
    for (uint32_t i = 0; i < count; i++)
        sorter->sorted.at[i] = all[from[i].index];
    messages_t unsorted = *messages;
    *messages = sorter->sorted;
    messages->count = count;
    sorter->sorted = unsorted;
}

void sorter_free(sorter_t *sorter)
{
    VEC_FREE(&sorter->keys);
    VEC_FREE(&sorter->runs);
    VEC_FREE(&sorter->sorted);
}
