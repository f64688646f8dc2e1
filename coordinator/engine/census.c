#include "coordinator/engine/census.h"

/* Zones report in no order, so a count may pass below 0 on its way. */
static void add(census_t *census, uint64_t instance, int64_t change)
{
    instance_table_set(&census->counts, instance, instance_table_get(census->counts, instance) + (uint64_t)change);
}

bool census_has_anyone(census_t *census, memory_t *memory, uint32_t slots, uint64_t instance)
{
    for (slot_t slot = 1; !memory->control->has_census && slot < slots; slot++) {
        if (memory_views(memory)[slot].flags & IS_PRESENT)
            add(census, memory_views(memory)[slot].instance, 1);
    }
    memory->control->has_census = true;
    return instance_table_get(census->counts, instance) != 0;
}

void census_update(census_t *census, const census_change_t *changes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add(census, changes[i].instance, changes[i].change);
}

void census_free(census_t *census)
{
    free(census->counts);
    census->counts = NULL;
}
