/* Opening and closing the engine, and reading its state. */
#include "coordinator/engine/orders.h"

static bool make_room(void *spill)
{
    return spill_make_room(spill);
}

static bool start(engine_t *engine, const engine_config_t *config)
{
    memory_t *memory = &engine->memory;
    engine->spill =
        (spill_t){.workers = &engine->workers, .data_dir = config->data_dir, .is_forbidden = !config->has_run};
    if (!memory_open(memory, make_room, &engine->spill) || !memory_set_zones(memory, config->workers) ||
        !workers_open(&engine->workers, memory, config->wait, config->context))
        return false;
    memory->control->pin = config->pin;
    memory->control->log_json = config->log_json;
    engine->instances.memory = memory;
    if (!orders_put_settings(engine, config->settings, config->maps) ||
        !population_open(&engine->population, &engine->instances))
        return orders_give_up(engine, FATE_STARVED, "start");
    input_writer_open(&engine->input_writer, memory);
    engine->balance = (balance_t){&engine->population, config->shuffle_zones, {config->shuffle_seed}, .ticks = 0};
    balance_recut(&engine->balance, config->workers);
    fate_t fate = orders_start_workers(engine);
    engine->spill.is_forbidden = false;
    return fate == FATE_DONE || orders_give_up(engine, fate, "start");
}

engine_t *engine_open(const engine_config_t *config)
{
    engine_t *engine = must_calloc(1, sizeof *engine);
    engine->next_tick = config->next_tick;
    engine->input_writer.unpacker.copier = engine->copier = copier_new();
    copier_set_threads(engine->copier, config->workers);
    if (start(engine, config))
        return engine;
    engine_close(engine);
    return NULL;
}

void engine_close(engine_t *engine)
{
    if (!engine)
        return;
    workers_close(&engine->workers);
    input_writer_close(&engine->input_writer);
    copier_free(engine->copier);
    population_close(&engine->population);
    memory_close(&engine->memory);
    VEC_FREE(&engine->held_maps);
    VEC_FREE(&engine->balance.samples);
    VEC_FREE(&engine->events);
    VEC_FREE(&engine->requested);
    VEC_FREE(&engine->crossings);
    VEC_FREE(&engine->pieces);
    VEC_FREE(&engine->answers);
    VEC_FREE(&engine->refusals);
    VEC_FREE(&engine->inherited);
    free(engine);
}

tick_t engine_next_tick(const engine_t *engine)
{
    return engine->next_tick;
}

const settings_t *engine_settings(const engine_t *engine)
{
    return memory_settings(&engine->memory);
}

open_instances_t engine_open_instances(const engine_t *engine)
{
    return instances_list(&engine->instances);
}

const view_t *engine_view(const engine_t *engine, uint64_t id)
{
    slot_t slot = directory_find(&engine->population.directory, id)->slot;
    return slot ? &memory_views(&engine->memory)[slot] : NULL;
}

bool engine_holds_map(const engine_t *engine, uint64_t checksum)
{
    return map_memory_find(&engine->held_maps, checksum) != NULL;
}

int engine_fd(const engine_t *engine)
{
    return engine->workers.epoll_fd;
}

void engine_stats(const engine_t *engine, engine_stats_t *stats)
{
    const control_block_t *control = engine->memory.control;
    *stats = engine->stats;
    stats->zone_count = control->workers;
    stats->shared_bytes = control_shared_bytes(control);
    stats->spilled_bytes = control_spilled_bytes(control);
    stats->recoveries = engine->workers.failures;
    for (unsigned zone = 0; zone < control->workers; zone++) {
        zone_stats_t *out = &stats->zones[zone];
        box_t box = cuts_box(&control->cuts, zone);
        out->pid = engine->workers.pids[zone];
        out->min_x = place_coordinate(box.min.on[AXIS_X]);
        out->min_y = place_coordinate(box.min.on[AXIS_Y]);
        out->max_x = place_coordinate(box.max.on[AXIS_X]);
        out->max_y = place_coordinate(box.max.on[AXIS_Y]);
        out->min_instance = box.min.on[AXIS_INSTANCE];
        out->max_instance = box.max.on[AXIS_INSTANCE];
        stats->entities += out->entities;
        stats->in_combat += out->in_combat;
        stats->fighting += out->fighting;
    }
}
