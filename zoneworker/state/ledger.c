#include "zoneworker/state/ledger.h"

#include <string.h>

/* The last run holds what is left over from a multiple of this. Before it is one run for each bit that is set in that
 * multiple, the longest first. */
enum { SHORTEST_FULL_RUN = 32 };

static uint32_t last_run_length(uint32_t count)
{
    return count % SHORTEST_FULL_RUN ? count % SHORTEST_FULL_RUN : count & -count;
}

static uint32_t first_not_below(const credit_t *items, uint32_t low, uint32_t high, uint64_t id)
{
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (items[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t ledger_find(const zone_t *zone, const entity_t *entity, uint64_t id)
{
    const credit_t *items = ledger_of(zone, entity);
    uint32_t count = ledger_count(zone, entity);
    for (uint32_t end = count; end; end -= last_run_length(end)) {
        uint32_t at = first_not_below(items, end - last_run_length(end), end, id);
        if (at < end && items[at].id == id)
            return at;
    }
    return count;
}

/* Of two neighbouring runs. `spare` has room for the second. */
static void merge(credit_t *items, uint32_t first_length, uint32_t second_length, credit_t *spare)
{
    memcpy(spare, items + first_length, second_length * sizeof *spare);
    while (second_length) {
        credit_t *last = &items[first_length + second_length - 1];
        bool is_from_first = first_length && items[first_length - 1].id > spare[second_length - 1].id;
        *last = is_from_first ? items[--first_length] : spare[--second_length];
    }
}

/* Merges from the end. It takes the last full run for the shorter ones that made it, so it can also make that run. */
void ledger_sort(credit_t *items, uint32_t count)
{
    if (count <= SHORTEST_FULL_RUN)
        return;
    /* A run is at least as long as all after it together. */
    credit_t *spare = must_realloc(NULL, count / 2, sizeof *spare);
    uint32_t start = (count - 1) / SHORTEST_FULL_RUN * SHORTEST_FULL_RUN;
    while (start) {
        uint32_t length = last_run_length(start);
        merge(items + start - length, length, count - start, spare);
        start -= length;
    }
    free(spare);
}

void ledger_insert(zone_t *zone, const entity_t *entity, credit_t credit)
{
    uint32_t had = ledger_count(zone, entity);
    uint32_t at = first_not_below(ledger_of(zone, entity), had - had % SHORTEST_FULL_RUN, had, credit.id);
    ledger_resize(zone, entity, had + 1);
    credit_t *moved = ledger_edit(zone, entity, at, had + 1 - at);
    memmove(moved + 1, moved, (had - at) * sizeof *moved);
    *moved = credit;
    uint32_t run = last_run_length(had + 1);
    if (run > SHORTEST_FULL_RUN)
        ledger_sort(ledger_edit(zone, entity, had + 1 - run, run), run);
}
