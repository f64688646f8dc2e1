#include "coordinator/engine/openings.h"

static uint32_t last_clear(const openings_t *openings, uint64_t instance, uint32_t cause)
{
    return input_cleared_after(memory_input(openings->instances->memory), false, instance, cause);
}

static bool is_in_use(openings_t *openings, uint64_t instance, uint32_t cause, uint32_t slots)
{
    uint32_t cleared = last_clear(openings, instance, cause);
    if (instances_is_permanent(openings->instances, instance) ||
        instance_table_get(openings->entered, instance) > cleared)
        return true;
    return !cleared && (instances_map(openings->instances, instance) ||
                        census_has_anyone(&openings->census, openings->instances->memory, slots, instance));
}

reason_t openings_judge(openings_t *openings, uint64_t instance, uint32_t cause, uint32_t rows, uint32_t slots)
{
    const instances_t *instances = openings->instances;
    if (is_in_use(openings, instance, cause, slots))
        return REASON_INSTANCE_IN_USE;
    if ((instances->open_count >= OPEN_INSTANCES_MAX && !instances_map(instances, instance)) ||
        openings->rows + rows > TICK_COMMANDS_MAX)
        return REASON_TOO_MANY;
    openings->rows += rows;
    return REASON_NONE;
}

bool openings_add(openings_t *openings, uint64_t instance, uint32_t cause, uint32_t map)
{
    opening_t opening = {instance, instances_map(openings->instances, instance)};
    if (!instances_set(openings->instances, instance, map + 1))
        return false;
    *VEC_ADD(&openings->done) = opening;
    instance_table_set(&openings->opened, instance, cause + 1);
    openings_note_entry(openings, instance, cause);
    return true;
}

static void end_tick(openings_t *openings)
{
    free(openings->entered);
    free(openings->opened);
    VEC_FREE(&openings->done);
    *openings = (openings_t){.instances = openings->instances, .census = openings->census};
}

void openings_close(openings_t *openings)
{
    end_tick(openings);
    census_free(&openings->census);
}

static void close_if_cleared(openings_t *openings, uint64_t instance)
{
    if (!instances_is_permanent(openings->instances, instance) &&
        last_clear(openings, instance, UINT32_MAX) > instance_table_get(openings->opened, instance))
        instances_set(openings->instances, instance, 0);
}

void openings_commit(openings_t *openings, const clear_t *clears, size_t clear_count)
{
    bool clears_all = false;
    for (size_t i = 0; i < clear_count && openings->instances->open_count; i++) {
        clears_all |= clears[i].scope == SCOPE_ALL;
        if (clears[i].scope == SCOPE_INSTANCE)
            close_if_cleared(openings, clears[i].instance);
    }
    open_instances_t open = clears_all ? instances_list(openings->instances) : (open_instances_t){0};
    for (size_t i = 0; i < open.count; i++)
        close_if_cleared(openings, open.at[i].instance);
    VEC_FREE(&open);
    end_tick(openings);
}

void openings_undo(openings_t *openings)
{
    for (size_t i = openings->done.count; i-- > 0;)
        instances_set(openings->instances, openings->done.at[i].instance, openings->done.at[i].map);
    end_tick(openings);
}
