#include "coordinator/admin.h"

#include "common/base/log.h"
#include "coordinator/spawn_adoption.h"
#include "coordinator/spawn_report.h"

#include <inttypes.h>

/* A record of this size holds some thousands of rows, which are compared in a few milliseconds. */
enum { QUICK_RECORD_BYTES = 16384 };

static bool take_up(const admin_t *admin, reloaded_t *reloaded)
{
    world_t *world = admin->world;
    world_change_settings(world, reloaded->merged, reloaded->maps);
    reloaded->merged = NULL;
    reloaded->maps = (built_maps_t){0};
    if (world->changed_settings)
        log_info("reloaded %s: it applies from tick %u", admin->world_file.path, engine_next_tick(world->engine));
    else
        log_info("reloaded %s: nothing has changed", admin->world_file.path);
    return store_hold_settings(admin->store, world->changed_settings);
}

/* NULL if there is nothing to say. */
static const char *news_of_table(const reloaded_t *reloaded)
{
    const spawn_patch_t *patch = &reloaded->patch;
    if (reloaded->has_bad_table)
        return "the spawn table has errors, and was left out; `agro reload --spawns --dry-run` lists them";
    if (patch->lacks_record && patch->row_count)
        return "this world has no record of its spawn table; run `agro reload --spawns` before you change the table";
    if (patch->new_count)
        return "the spawn table differs from the world's, and was left out; `agro reload --spawns` applies it";
    return NULL;
}

static reason_t refuse(FILE *out, reason_t reason, const char *why)
{
    fprintf(out, "%s\n", why);
    return reason;
}

/* Writes what the patch would do, or else why it is refused. */
static reason_t judge_patch(const admin_t *admin, reloaded_t *reloaded, FILE *out)
{
    const engine_t *engine = admin->world->engine;
    spawn_patch_t *patch = &reloaded->patch;
    if (patch->lacks_record)
        return spawn_adoption_tie(out, patch, engine) ? REASON_NONE : REASON_BAD_VALUE;
    if (!patch->row_count && patch->new_count)
        return refuse(out, REASON_BAD_VALUE,
                      "the spawn table is gone or has no rows, which would remove all of its NPCs; if you mean that, "
                      "have the game despawn them");
    if (!spawn_patch_give_ids(patch, engine))
        return refuse(out, REASON_BAD_VALUE, "no id is left for the table's new rows; give them ids of their own");
    engine_stats_t stats;
    engine_stats(engine, &stats);
    int64_t growth = spawn_report_growth(patch, engine);
    if (growth > 0 && stats.entities + (uint64_t)growth > reloaded->merged->capacity) {
        fprintf(out, "the spawn table would take the world to %" PRIu64 " entities; raise capacity in [world]\n",
                stats.entities + (uint64_t)growth);
        return REASON_WORLD_FULL;
    }
    char summary[REPORT_SUMMARY_BYTES];
    spawn_report_write(out, patch, engine, summary);
    fprintf(out, "%s\n", summary);
    if (admin->reload_kind == RELOAD_SPAWNS)
        log_info("the spawn table, from tick %u: %s", engine_next_tick(engine), summary);
    return REASON_NONE;
}

/* Writes the answer, in whole lines. */
static reason_t judge(const admin_t *admin, reloaded_t *reloaded, FILE *out)
{
    if (!reloaded->merged)
        return refuse(out, REASON_BAD_VALUE, reloaded->why);
    const char *news = admin->replay ? NULL : news_of_table(reloaded);
    reason_t refused = admin->reload_kind == RELOAD_PLAIN ? REASON_NONE : judge_patch(admin, reloaded, out);
    if (refused)
        log_error("reload changed nothing: its spawn table is refused as %s", reason_name(refused));
    if (*reloaded->why)
        fprintf(out, "%s\n", reloaded->why);
    if (admin->reload_kind == RELOAD_PLAIN && news) {
        log_warning("reload: %s", news);
        fprintf(out, "%s\n", news);
    }
    if (admin->reload_kind == RELOAD_DRY_RUN && !refused)
        fputs("this was a dry run, so nothing has changed\n", out);
    return refused;
}

/* The settings come first, since the rows may name new templates. */
static bool carry_out(const admin_t *admin, reloaded_t *reloaded)
{
    spawn_patch_t *patch = &reloaded->patch;
    if (!take_up(admin, reloaded))
        return false;
    if (admin->reload_kind == RELOAD_PLAIN || !(patch->new_count || patch->lacks_record))
        return true;
    spawn_patch_commit(patch, &admin->world->spawns);
    return store_keep_spawns(admin->store, spawn_record_bytes(&admin->world->spawns));
}

bool admin_finish_reload(admin_t *admin)
{
    if (!admin->reload)
        return true;
    reloaded_t reloaded;
    reload_end(admin->reload, &reloaded);
    admin->reload = NULL;
    admin->world->spawns.is_held = false;

    char *text = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    if (!out)
        out_of_memory(BUFSIZ);
    reason_t refused = judge(admin, &reloaded, out);
    if (fclose(out) != 0)
        out_of_memory(bytes);
    if (bytes)
        text[bytes - 1] = '\0';
    bool goes_on = refused || admin->reload_kind == RELOAD_DRY_RUN || carry_out(admin, &reloaded);
    if (goes_on && admin->waiting)
        question_queue_answer_order(admin->waiting, refused, text);
    admin->waiting = NULL;
    free(text);
    free(reloaded.merged);
    built_maps_free(&reloaded.maps);
    spawn_patch_free(&reloaded.patch);
    return goes_on;
}

/* Maps and long spawn tables can take seconds to read. Without any, no tick comes between the order and its effect. */
bool admin_reload(admin_t *admin, reload_kind_t kind)
{
    world_t *world = admin->world;
    size_t record_bytes = spawn_record_bytes(&world->spawns).bytes;
    bool is_quick = kind == RELOAD_PLAIN && engine_settings(world->engine)->map_count == 0 && record_bytes > 0 &&
                    record_bytes <= QUICK_RECORD_BYTES;
    bool in_background = !admin->stepped && !is_quick;
    world->spawns.is_held = kind != RELOAD_PLAIN;
    admin->reload_kind = kind;
    admin->reload = reload_begin(&admin->world_file, kind, world, admin->store, in_background);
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
    bool with_spawns = order->order_case == AGRO__ADMIN__ORDER_RELOAD_SPAWNS;
    if (with_spawns && admin->replay) {
        question_queue_answer_order(questions, REASON_READ_ONLY, "a cluster that replays a journal takes only steps");
        return true;
    }
    admin->waiting = questions;
    if (!with_spawns)
        return admin_reload(admin, RELOAD_PLAIN);
    return admin_reload(admin, order->reload_spawns->dry_run ? RELOAD_DRY_RUN : RELOAD_SPAWNS);
}
