#include "coordinator/admin.h"

#include "common/base/log.h"
#include "coordinator/reload.h"

static bool reload(const admin_t *admin, reason_t *refused, char why[RELOAD_WHY_BYTES])
{
    world_t *world = admin->world;
    built_maps_t maps = {0};
    settings_t *merged = reload_settings(&admin->world_file, world->engine, &maps, why);
    *refused = merged ? REASON_NONE : REASON_BAD_VALUE;
    if (!merged)
        return true;
    world_change_settings(world, merged, maps);
    if (world->changed_settings)
        log_info("reloaded %s: it applies from tick %u", admin->world_file.path, engine_next_tick(world->engine));
    else
        log_info("reloaded %s: nothing has changed", admin->world_file.path);
    return store_hold_settings(admin->store, world->changed_settings);
}

bool admin_reload(const admin_t *admin)
{
    char why[RELOAD_WHY_BYTES];
    reason_t refused;
    return reload(admin, &refused, why);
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

bool admin_obey(const admin_t *admin, const Agro__Admin *order, question_queue_t *questions)
{
    if (order->order_case == AGRO__ADMIN__ORDER_RESIZE && order->resize > admin->workers_max) {
        question_queue_answer_order(questions, REASON_OUT_OF_RANGE,
                                    "the cluster's `ulimit -n` is too low for that many workers");
        return true;
    }
    if (order->order_case == AGRO__ADMIN__ORDER_RESIZE)
        return resize(admin->world->engine, order->resize, questions);
    char why[RELOAD_WHY_BYTES];
    reason_t refused;
    if (!reload(admin, &refused, why))
        return false;
    question_queue_answer_order(questions, refused, why);
    return true;
}
