#include "coordinator/world/world.h"

#include <stdlib.h>
#include <string.h>

bool world_open(world_t *world, const engine_config_t *config)
{
    world->senders = senders_new();
    world->engine = engine_open(config);
    return world->engine != NULL;
}

void world_close(world_t *world)
{
    engine_close(world->engine);
    if (world->senders)
        senders_free(world->senders);
    free(world->changed_settings);
    *world = (world_t){0};
}

static void drop_changed_settings(world_t *world)
{
    free(world->changed_settings);
    world->changed_settings = NULL;
}

void world_change_settings(world_t *world, settings_t *merged)
{
    const settings_t *current = engine_settings(world->engine);
    free(world->changed_settings);
    world->changed_settings = merged;
    if (settings_bytes(merged) == settings_bytes(current) && memcmp(merged, current, settings_bytes(current)) == 0)
        drop_changed_settings(world);
}

bool world_apply_tick(world_t *world, const pending_tick_t *tick, tick_outcome_t *outcome)
{
    batch_marks_t marks = {0};
    if (!engine_run(world->engine, &tick->input, outcome) ||
        !tick->confirm(tick->context, &tick->input, outcome, &marks))
        return false;
    for (size_t i = 0; i < marks.count; i++)
        senders_mark(world->senders, &marks.at[i], outcome->tick);
    starts_add(&world->starts, (start_t){marks.start_id, outcome->tick});
    engine_commit(world->engine);
    drop_changed_settings(world);
    return true;
}
