#include "coordinator/admin.h"

#include "common/base/log.h"

static bool take_up(const admin_t *admin, settings_t *merged, built_maps_t maps)
{
    world_t *world = admin->world;
    world_change_settings(world, merged, maps);
    if (world->changed_settings)
        log_info("reloaded %s: it applies from tick %u", admin->world_file.path, engine_next_tick(world->engine));
    else
        log_info("reloaded %s: nothing has changed", admin->world_file.path);
    return store_hold_settings(admin->store, world->changed_settings);
}

bool admin_finish_reload(admin_t *admin)
{
    if (!admin->reload)
        return true;
    char why[RELOAD_WHY_BYTES];
    built_maps_t maps = {0};
    settings_t *merged = reload_end(admin->reload, &maps, why);
    reason_t refused = merged ? REASON_NONE : REASON_BAD_VALUE;
    admin->reload = NULL;
    if (merged && !take_up(admin, merged, maps))
        return false;
    if (admin->waiting)
        question_queue_answer_order(admin->waiting, refused, why);
    admin->waiting = NULL;
    return true;
}

/* Maps can take seconds to read and build. Without any, no tick comes between the order and its effect. */
bool admin_reload(admin_t *admin)
{
    const engine_t *engine = admin->world->engine;
    bool in_background = !admin->stepped && engine_settings(engine)->map_count > 0;
    admin->reload = reload_begin(&admin->world_file, engine, admin->store, in_background);
    return in_background || admin_finish_reload(admin);
}

static bool resize(engine_t *engine, unsigned workers, question_queue_t *questions)
{
    if (!engine_resize(engine, workers))
        return false;
    engine_stats_t stats;
    engine_stats(engine, &stats);
    bool resized = stats.zone_count == workers;
    log_info("%s %u workers", resized ? "resized to" : "going on with", stats.zone_count);
    question_queue_answer_order(questions, resized ? REASON_NONE : REASON_NO_MEMORY,
                                resized ? "" : "the machine has no room for that; the cluster's log says why");
    return true;
}

bool admin_obey(admin_t *admin, const Agro__Admin *order, question_queue_t *questions)
{
    if (order->order_case == AGRO__ADMIN__ORDER_RESIZE && order->resize > admin->workers_max) {
        question_queue_answer_order(questions, REASON_OUT_OF_RANGE,
                                    "the cluster's `ulimit -n` is too low for that many workers");
        return true;
    }
    if (order->order_case == AGRO__ADMIN__ORDER_RESIZE)
        return resize(admin->world->engine, order->resize, questions);
    admin->waiting = questions;
    return admin_reload(admin);
}
