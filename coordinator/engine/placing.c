#include "coordinator/engine/placing.h"

enum { LOOK_AHEAD = 16 };

/* One who takes over an id starts in the old holder's zone, so that the id's events stay in order. */
void place_births(population_t *population)
{
    uint8_t *zone_of = population->memory->segments[SEGMENT_ZONE_OF].at;
    for (size_t i = 0; i < population->births.count; i++) {
        const birth_t *birth = &population->births.at[i];
        zone_of[birth->slot] = birth->replaced ? zone_of[birth->replaced]
                                               : (uint8_t)cuts_zone(&population->memory->control->cuts, birth->place);
    }
}

/* A later verdict then names its slot too. */
static bool any_birth_leaves(const population_t *population)
{
    for (size_t i = 0; i < population->births.count; i++) {
        const birth_t *birth = &population->births.at[i];
        if (birth->earlier || freeset_has(&population->leaving, birth->slot))
            return true;
    }
    return false;
}

static void change_slot(population_t *population, birth_t *birth, slot_t slot)
{
    input_t *input = memory_input(population->memory);
    verdict_t *verdicts = (verdict_t *)((uint8_t *)input + input->verdicts);
    directory_entry_t *entry = directory_find(&population->directory, birth->id);
    birth->slot = entry->slot = verdicts[entry->fresh - 1].slot = slot;
}

void place_slots_by_zone(population_t *population)
{
    const cuts_t *cuts = &population->memory->control->cuts;
    birth_t *births = population->births.at;
    size_t count = population->births.count;
    if (cuts->zones == 1 || count < 2 || any_birth_leaves(population))
        return;
    slot_t *slots = must_realloc(NULL, count, sizeof *slots);
    size_t next[WORKERS_MAX + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        slots[i] = births[i].slot;
        next[cuts_zone(cuts, births[i].place) + 1]++;
    }
    for (unsigned zone = 1; zone < cuts->zones; zone++)
        next[zone] += next[zone - 1];
    for (size_t i = 0; i < count; i++) {
        directory_prefetch(&population->directory, births[MIN(i + LOOK_AHEAD, count - 1)].id);
        change_slot(population, &births[i], slots[next[cuts_zone(cuts, births[i].place)]++]);
    }
    free(slots);
}
