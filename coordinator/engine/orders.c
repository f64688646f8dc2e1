#include "coordinator/engine/orders.h"

#include "common/base/crash.h"
#include "common/base/log.h"

enum { HANDOFFS_HELD_TICKS = 1200 };

fate_t orders_retry(engine_t *engine, fate_t (*attempt)(engine_t *))
{
    /* A second try may fit in memory: new workers give back what their buffers held, and hand off nobody. */
    static const unsigned limits[FATE_COUNT] = {
        [FATE_DONE] = 1, [FATE_KILLED] = 20, [FATE_CRASHED] = 3, [FATE_STARVED] = 2, [FATE_DAMAGED] = 1};
    unsigned counts[FATE_COUNT] = {0};
    for (;;) {
        if (!engine->workers.count)
            engine->due = 0; /* new workers find their timers again by running a tick */
        fate_t fate = attempt(engine);
        if (fate == FATE_STARVED)
            engine->handoffs_held_until = tick_after(engine->next_tick, HANDOFFS_HELD_TICKS);
        if (++counts[fate] >= limits[fate] && (fate != FATE_STARVED || !spill_make_room(&engine->spill)))
            return fate;
    }
}

static fate_t try_order(engine_t *engine)
{
    engine->memory.control->order.holds_handoffs = engine->next_tick < engine->handoffs_held_until;
    return workers_order(&engine->workers);
}

static fate_t try_start(engine_t *engine)
{
    return workers_start(&engine->workers);
}

fate_t orders_carry_out(engine_t *engine)
{
    return orders_retry(engine, try_order);
}

fate_t orders_start_workers(engine_t *engine)
{
    return orders_retry(engine, try_start);
}

bool orders_put_settings(engine_t *engine, const settings_t *settings, const built_maps_t *maps)
{
    return map_memory_follow(&engine->held_maps, &engine->memory, settings, maps) &&
           instances_follow(&engine->instances, settings) && memory_put_settings(&engine->memory, settings);
}

bool orders_give_up(const engine_t *engine, fate_t fate, const char *what)
{
    char why[DETAIL_BYTES] = "the workers keep dying";
    if (fate == FATE_STARVED)
        memory_explain(&engine->memory, why, sizeof why);
    log_error("cannot %s: %s", what, fate == FATE_DAMAGED ? "an entity's record is damaged" : why);
    return false;
}

void orders_gather(const engine_t *engine, unsigned kind, frames_t *frames)
{
    frames->count = 0;
    for (unsigned zone = 0; zone < engine->memory.control->workers; zone++) {
        for (const bundle_t *bundle = NULL; (bundle = memory_next_bundle(&engine->memory, zone, bundle));) {
            if (bundle->kind == kind)
                *VEC_ADD(frames) = (frame_t){(const uint8_t *)(bundle + 1), bundle->bytes};
        }
    }
}

static void add_up_reports(engine_t *engine)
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

void orders_commit(engine_t *engine)
{
    CRASH_POINT("before_commit");
    atomic_fetch_add(&engine->memory.control->committed, 1);
    CRASH_POINT("after_commit");
    population_commit(&engine->population);
    engine->population.holds_slots = engine->questions[ASK_SNAPSHOT].open || engine->questions[ASK_HASH].open;
    orders_gather(engine, BUNDLE_DEPARTURES, &engine->answers);
    for (size_t i = 0; i < engine->answers.count; i++)
        population_depart(&engine->population, (const departure_t *)engine->answers.at[i].at,
                          engine->answers.at[i].bytes / sizeof(departure_t));
    orders_gather(engine, BUNDLE_CENSUS, &engine->answers);
    for (size_t i = 0; i < engine->answers.count; i++)
        census_update(&engine->population.openings.census, (const census_change_t *)engine->answers.at[i].at,
                      engine->answers.at[i].bytes / sizeof(census_change_t));
    add_up_reports(engine);
}
