#include "coordinator/world/startup.h"

#include "common/base/crash.h"
#include "common/base/log.h"
#include "coordinator/world/stored_ticks.h"

#include <inttypes.h>

static bool play_tick(stored_ticks_t *ticks, const stored_tick_t *stored, const startup_config_t *config)
{
    pending_tick_t tick = {0};
    tick_outcome_t outcome;
    config->expect(config->engine.context, stored, &tick.input);
    if (!stored_ticks_prepare(ticks, stored, &tick) || !world_apply_tick(ticks->world, &tick, &outcome))
        return false;
    CRASH_POINT("journal_replaying");
    return config->recovered(config->engine.context, &tick.input, &outcome);
}

/* A world that has run no tick is not opened: whoever leads makes it anew. */
static found_t play_to_end(world_t *world, store_t *store, const startup_config_t *config)
{
    const medium_t *medium = store_medium(store);
    stored_ticks_t ticks;
    if (store_world(store)->first_tick &&
        !stored_ticks_begin(&ticks, world, store, &config->engine, config->world_file))
        return FOUND_FAULT;
    for (;;) {
        const stored_tick_t *tick = NULL;
        found_t found = store_read_tick(store, &tick);
        *config->has_followed |= medium && medium->has_met_leader;
        world->id = store_world(store)->world_id;
        if (found != FOUND_ENTRY && found != FOUND_END)
            return found;
        if (tick && !world->engine && !stored_ticks_begin(&ticks, world, store, &config->engine, config->world_file))
            return FOUND_FAULT;
        if (!(tick ? play_tick(&ticks, tick, config) : config->await(config->engine.context)))
            return FOUND_FAULT;
    }
}

static bool resume(world_t *world, const stored_world_t *stored, bool has_followed)
{
    spawn_record_append(&world->spawns, stored->spawns);
    if (!spawn_record_resume(&world->spawns)) {
        log_error("the record of the spawn table in %s is not valid", stored->name);
        return false;
    }
    if (has_followed)
        log_info("taking the lead of %s at tick %" PRIu32, stored->name, stored->next_tick);
    else
        log_info("restored %s up to tick %" PRIu32 ", playing %" PRIu32 " ticks of its journal", stored->name,
                 stored->next_tick, stored->next_tick - stored->first_tick);
    return true;
}

static bool merge_settings(world_t *world, const map_supply_t *maps, const settings_t *wanted)
{
    char why[256];
    settings_t *merged = settings_merge(engine_settings(world->engine), wanted, why, sizeof why);
    if (!merged) {
        log_error("the world file does not fit the world in %s: %s", store_world(maps->store)->name, why);
        return false;
    }
    built_maps_t built = {0};
    bool has_maps = map_supply_build(maps, merged, world->engine, &built);
    world_change_settings(world, merged, built);
    return has_maps;
}

/* With no world file, the settings that were waiting for a tick take its place. */
static bool choose_settings(world_t *world, const map_supply_t *maps, const startup_config_t *config)
{
    const stored_world_t *stored = store_world(maps->store);
    frame_t packed = stored->waiting_settings;
    if (!config->keep_settings && !*config->has_followed)
        return merge_settings(world, maps, config->engine.settings);
    if (!packed.bytes) /* it only takes up the commands and corrections of this release */
        return merge_settings(world, maps, engine_settings(world->engine));
    settings_t *waiting = settings_unpack(packed.at, packed.bytes);
    if (!waiting)
        log_error("the journal in %s ends with settings that are not valid; give a world file", stored->name);
    bool is_merged = waiting && merge_settings(world, maps, waiting);
    free(waiting);
    return is_merged;
}

static bool keep_maps(store_t *store, const worldfile_t *file)
{
    for (size_t i = 0; i < file->map_file_count; i++) {
        if (store_keep_map(store, &file->map_files[i], store_world(store)->next_tick, false))
            return false;
    }
    return true;
}

static bool begin_spawns(world_t *world, store_t *store, const worldfile_t *file)
{
    spawn_record_begin(&world->spawns, file);
    return store_keep_spawns(store, spawn_record_bytes(&world->spawns));
}

static bool take_lead(world_t *world, store_t *store, const startup_config_t *config)
{
    const stored_world_t *stored = store_world(store);
    world->is_new = stored->next_tick == 0;
    map_supply_t maps = {config->world_file, store};
    bool is_up = world->is_new ? world_open(world, &config->engine, &maps)
                               : resume(world, stored, *config->has_followed) && choose_settings(world, &maps, config);
    bool uses_file = world->is_new || !*config->has_followed;
    return is_up && (!uses_file || keep_maps(store, config->world_file)) &&
           store_start_writing(store, config->engine.settings, world->changed_settings, &world->id) &&
           (!world->is_new || begin_spawns(world, store, config->world_file));
}

found_t startup_run(world_t *world, store_t *store, const startup_config_t *config)
{
    found_t found = play_to_end(world, store, config);
    return found != FOUND_LEAD || take_lead(world, store, config) ? found : FOUND_FAULT;
}
