#include "coordinator/world/world.h"

#include <stdlib.h>
#include <string.h>

bool world_open(world_t *world, const engine_config_t *config, const map_supply_t *maps)
{
    world->senders = senders_new();
    built_maps_t built = {0};
    engine_config_t with_maps = *config;
    with_maps.maps = &built;
    if (map_supply_build(maps, config->settings, NULL, &built))
        world->engine = engine_open(&with_maps);
    built_maps_free(&built);
    return world->engine != NULL;
}

void world_close(world_t *world)
{
    engine_close(world->engine);
    if (world->senders)
        senders_free(world->senders);
    VEC_FREE(&world->leases);
    free(world->changed_settings);
    built_maps_free(&world->changed_maps);
    spawn_record_free(&world->spawns);
    *world = (world_t){0};
}

static void drop_changed_settings(world_t *world)
{
    free(world->changed_settings);
    world->changed_settings = NULL;
    built_maps_free(&world->changed_maps);
}

void world_change_settings(world_t *world, settings_t *merged, built_maps_t maps)
{
    const settings_t *current = engine_settings(world->engine);
    drop_changed_settings(world);
    world->changed_settings = merged;
    world->changed_maps = maps;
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
    leases_apply(&world->leases, marks.leases, marks.lease_count);
    engine_commit(world->engine);
    drop_changed_settings(world);
    return true;
}
