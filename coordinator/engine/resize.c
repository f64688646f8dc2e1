/* Changing the number of workers between two ticks. */
#include "coordinator/engine/orders.h"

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
        fate_t fate = orders_carry_out(engine);
        if (fate != FATE_DONE)
            return orders_give_up(engine, fate, "empty the zones that are to go");
        orders_commit(engine);
    }
    return true;
}

static bool restart_with(engine_t *engine, unsigned workers)
{
    workers_stop(&engine->workers);
    copier_set_threads(engine->copier, workers);
    for (unsigned zone = workers; zone < WORKERS_MAX; zone++)
        engine->stats.zones[zone] = (zone_stats_t){0};
    if (!memory_set_zones(&engine->memory, workers))
        return false;
    fate_t fate = orders_start_workers(engine);
    return fate == FATE_DONE || orders_give_up(engine, fate, "start the new workers");
}

/* Zones that go are emptied at once. Zones that come are filled over the next ticks, as after any other cut.
 * Only more zones can be refused for want of shared memory, since fewer are a way to need less. */
bool engine_resize(engine_t *engine, unsigned workers)
{
    unsigned before = engine->memory.control->workers;
    if (workers == before)
        return true;
    balance_recut(&engine->balance, workers);
    engine->spill.is_forbidden = workers > before;
    bool is_resized = drain(engine, workers) && restart_with(engine, workers);
    engine->spill.is_forbidden = false;
    if (is_resized)
        return true;
    balance_recut(&engine->balance, before);
    return restart_with(engine, before);
}
