/* Opening, closing and resizing the engine, and giving orders that survive the workers. */
#include "common/base/crash.h"
#include "common/base/log.h"
#include "coordinator/engine/state.h"

#include <stdio.h>

enum { HANDOFFS_HELD_TICKS = 1200 };

fate_t engine_persevere(engine_t *engine, fate_t (*attempt)(engine_t *))
{
    /* A second try may fit in memory: new workers give back what their buffers held, and hand off nobody. */
    static const unsigned limits[FATE_COUNT] = {
        [FATE_DONE] = 1, [FATE_KILLED] = 20, [FATE_CRASHED] = 3, [FATE_STARVED] = 2, [FATE_DAMAGED] = 1};
    unsigned counts[FATE_COUNT] = {0};
    for (;;) {
        if (!engine->crew.count)
            engine->due = 0; /* new workers find their timers again by running a tick */
        fate_t fate = attempt(engine);
        if (fate == FATE_STARVED)
            engine->handoffs_held_until = tick_after(engine->next_tick, HANDOFFS_HELD_TICKS);
        if (++counts[fate] == limits[fate])
            return fate;
    }
}

static fate_t try_order(engine_t *engine)
{
    engine->memory.control->order.holds_handoffs = engine->next_tick < engine->handoffs_held_until;
    return crew_order(&engine->crew);
}

static fate_t try_muster(engine_t *engine)
{
    return crew_muster(&engine->crew);
}

fate_t engine_insist(engine_t *engine)
{
    return engine_persevere(engine, try_order);
}

fate_t engine_muster(engine_t *engine)
{
    return engine_persevere(engine, try_muster);
}

bool engine_give_up(const engine_t *engine, fate_t fate, const char *what)
{
    char why[DETAIL_BYTES] = "the workers keep dying";
    if (fate == FATE_STARVED)
        memory_explain(&engine->memory, why, sizeof why);
    log_error("cannot %s: %s", what, fate == FATE_DAMAGED ? "an entity's record is damaged" : why);
    return false;
}

static bool start(engine_t *engine, const engine_config_t *config)
{
    memory_t *memory = &engine->memory;
    if (!memory_open(memory) || !memory_set_zones(memory, config->workers) ||
        !crew_open(&engine->crew, memory, config->wait, config->context))
        return false;
    memory->control->pin = config->pin;
    memory->control->log_json = config->log_json;
    if (!memory_put_settings(memory, config->settings) || !census_open(&engine->census, memory))
        return engine_give_up(engine, FATE_STARVED, "start");
    intake_open(&engine->intake, memory);
    engine->balance = (balance_t){&engine->census, config->shuffle_zones, {config->shuffle_seed}, .ticks = 0};
    balance_recut(&engine->balance, config->workers);
    fate_t fate = engine_muster(engine);
    return fate == FATE_DONE || engine_give_up(engine, fate, "start");
}

engine_t *engine_open(const engine_config_t *config)
{
    engine_t *engine = must_calloc(1, sizeof *engine);
    engine->next_tick = config->next_tick;
    if (start(engine, config))
        return engine;
    engine_close(engine);
    return NULL;
}

void engine_close(engine_t *engine)
{
    if (!engine)
        return;
    crew_close(&engine->crew);
    intake_close(&engine->intake);
    census_close(&engine->census);
    memory_close(&engine->memory);
    VEC_FREE(&engine->balance.samples);
    VEC_FREE(&engine->events);
    VEC_FREE(&engine->requested);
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

int engine_fd(const engine_t *engine)
{
    return engine->crew.epoll_fd;
}

void engine_gather(const engine_t *engine, unsigned kind, frames_t *frames)
{
    frames->count = 0;
    for (unsigned zone = 0; zone < engine->memory.control->workers; zone++) {
        for (const bundle_t *bundle = NULL; (bundle = memory_next_bundle(&engine->memory, zone, bundle));) {
            if (bundle->kind == kind)
                *VEC_ADD(frames) = (frame_t){(const uint8_t *)(bundle + 1), bundle->bytes};
        }
    }
}

static void tally(engine_t *engine)
{
    uint64_t critical_path_ns = 0;
    for (unsigned zone = 0; zone < engine->memory.control->workers; zone++) {
        const report_t *report = &engine->memory.control->zones[zone].report;
        zone_stats_t *stats = &engine->stats.zones[zone];
        stats->entities = report->entities;
        stats->in_combat = report->in_combat;
        stats->fighting = report->fighting;
        stats->handoffs_out += report->handoffs;
        stats->messages_out += report->messages;
        stats->busy_ns += report->busy_ns;
        for (phase_t phase = 0; phase < PHASE_COUNT; phase++)
            stats->phase_ns[phase] += report->phase_ns[phase];
        critical_path_ns = MAX(critical_path_ns, report->critical_path_ns);
    }
    engine->stats.critical_path_ns += critical_path_ns;
}

void engine_commit_order(engine_t *engine)
{
    CRASH_POINT("before_commit");
    atomic_fetch_add(&engine->memory.control->committed, 1);
    CRASH_POINT("after_commit");
    census_commit(&engine->census);
    engine->census.holds_slots = engine->questions[ASK_SNAPSHOT].open || engine->questions[ASK_HASH].open;
    engine_gather(engine, BUNDLE_DEPARTURES, &engine->answers);
    for (size_t i = 0; i < engine->answers.count; i++)
        census_depart(&engine->census, (const departure_t *)engine->answers.at[i].at,
                      engine->answers.at[i].bytes / sizeof(departure_t));
    tally(engine);
}

static bool any_beyond(const engine_t *engine, unsigned zones)
{
    for (unsigned zone = zones; zone < engine->memory.control->workers; zone++) {
        if (engine->stats.zones[zone].entities)
            return true;
    }
    return false;
}

static bool drain(engine_t *engine, unsigned zones)
{
    order_t *order = &engine->memory.control->order;
    while (any_beyond(engine, zones)) {
        order->kind = ORDER_DRAIN;
        order->new_settings = false;
        order->keeps_reserve = true;
        fate_t fate = engine_insist(engine);
        if (fate != FATE_DONE)
            return engine_give_up(engine, fate, "empty the zones that are to go");
        engine_commit_order(engine);
    }
    return true;
}

static bool restart_with(engine_t *engine, unsigned workers)
{
    crew_stop(&engine->crew);
    for (unsigned zone = workers; zone < WORKERS_MAX; zone++)
        engine->stats.zones[zone] = (zone_stats_t){0};
    for (ask_kind_t kind = 0; kind < ASK_COUNT; kind++)
        engine->questions[kind].started = false;
    if (!memory_set_zones(&engine->memory, workers))
        return false;
    fate_t fate = engine_muster(engine);
    return fate == FATE_DONE || engine_give_up(engine, fate, "start the new workers");
}

/* Zones that go are emptied at once. Zones that come are filled over the next ticks, as after any other cut. */
bool engine_resize(engine_t *engine, unsigned workers)
{
    unsigned before = engine->memory.control->workers;
    if (workers == before)
        return true;
    balance_recut(&engine->balance, workers);
    if (drain(engine, workers) && restart_with(engine, workers))
        return true;
    balance_recut(&engine->balance, before);
    return restart_with(engine, before);
}

void engine_stats(const engine_t *engine, engine_stats_t *stats)
{
    const control_block_t *control = engine->memory.control;
    *stats = engine->stats;
    stats->zone_count = control->workers;
    stats->shared_bytes = control_shared_bytes(control);
    stats->recoveries = engine->crew.failures;
    for (unsigned zone = 0; zone < control->workers; zone++) {
        zone_stats_t *out = &stats->zones[zone];
        box_t box = cuts_box(&control->cuts, zone);
        out->pid = engine->crew.pids[zone];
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
