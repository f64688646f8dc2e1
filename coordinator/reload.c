#include "coordinator/reload.h"

#include "common/base/log.h"
#include "coordinator/tick/thread.h"

#include <errno.h>
#include <jansson.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct reload {
    worldfile_request_t source;
    reload_kind_t kind;
    frame_t record; /* a copy of the world's spawn record */
    const engine_t *engine;
    store_t *store;
    tick_t first_tick;
    VEC(uint64_t) held; /* the checksums of the engine's maps then */
    bool has_thread;
    pthread_t thread;

    atomic_bool is_ready; /* until then, the rest is the thread's */
    bool is_loaded, is_valid;
    worldfile_t loaded;
    built_maps_t built;
    spawn_patch_t patch;
    bool has_bad_table;
    char why[RELOAD_WHY_BYTES];
};

/* Strings in the protocol must be UTF-8, which a quoted file, or a cut through it, may not be. */
static void make_presentable(char *text)
{
    size_t length = strlen(text);
    if (length > 0 && text[length - 1] == '\n')
        text[length - 1] = '\0';
    json_t *valid = json_string(text);
    for (char *letter = text; !valid && *letter; letter++)
        if (*letter & 0x80)
            *letter = '?';
    json_decref(valid);
}

static bool was_held(const reload_t *reload, uint64_t checksum)
{
    for (size_t i = 0; i < reload->held.count; i++) {
        if (reload->held.at[i] == checksum)
            return true;
    }
    return false;
}

static bool keep_copy(reload_t *reload, const map_file_t *map, tick_t tick, bool trusts_copy)
{
    int error = store_keep_map(reload->store, map, tick, trusts_copy);
    if (error)
        snprintf(reload->why, RELOAD_WHY_BYTES, "cannot copy a map to the data folder: %s", strerror(error));
    return !error;
}

/* One that cannot be built is left for map_supply_build to report. */
static bool prepare_maps(reload_t *reload)
{
    char ignored[GROUND_WHY_BYTES];
    for (size_t i = 0; i < reload->loaded.map_file_count; i++) {
        const map_file_t *map = &reload->loaded.map_files[i];
        if (!was_held(reload, map->checksum))
            built_maps_add(&reload->built, map->checksum, map->file, map->bytes, ignored);
        if (!keep_copy(reload, map, reload->first_tick, false))
            return false;
    }
    return true;
}

static void compare_tables(reload_t *reload)
{
    if (reload->kind != RELOAD_PLAIN) {
        spawn_patch_make(&reload->patch, reload->record, &reload->loaded);
        return;
    }
    worldfile_request_t request = reload->source;
    request.skip_maps = true;
    worldfile_t with_table;
    reload->has_bad_table = !worldfile_load(&request, &with_table);
    if (reload->has_bad_table)
        return;
    spawn_patch_make(&reload->patch, reload->record, &with_table);
    worldfile_free(&with_table);
}

/* It does not touch the engine. */
static void *read_files(void *context)
{
    reload_t *reload = context;
    worldfile_request_t request = reload->source;
    request.skip_spawns = reload->kind == RELOAD_PLAIN;
    request.messages = request.path ? fmemopen(reload->why, RELOAD_WHY_BYTES - 1, "w") : NULL;
    if (request.messages) {
        reload->is_loaded = worldfile_load(&request, &reload->loaded);
        fclose(request.messages);
    } else {
        snprintf(reload->why, RELOAD_WHY_BYTES, "%s",
                 request.path ? strerror(errno) : "this cluster has no world file");
    }
    reload->is_valid = reload->is_loaded && (reload->kind == RELOAD_DRY_RUN || prepare_maps(reload));
    if (reload->is_valid)
        compare_tables(reload);
    atomic_store(&reload->is_ready, true);
    return NULL;
}

reload_t *reload_begin(const worldfile_request_t *source, reload_kind_t kind, const world_t *world, store_t *store,
                       bool in_background)
{
    const engine_t *engine = world->engine;
    reload_t *reload = must_calloc(1, sizeof *reload);
    reload->source = *source;
    reload->kind = kind;
    reload->record = spawn_record_copy(&world->spawns);
    reload->engine = engine;
    reload->store = store;
    reload->first_tick = engine_next_tick(engine);
    for (uint32_t i = 0; i < engine_settings(engine)->map_count; i++)
        *VEC_ADD(&reload->held) = settings_maps(engine_settings(engine))[i].checksum;
    reload->has_thread = in_background && thread_start(&reload->thread, "reload", read_files, reload);
    if (!reload->has_thread)
        read_files(reload);
    return reload;
}

bool reload_is_ready(const reload_t *reload)
{
    return atomic_load(&reload->is_ready);
}

static void wait_for_thread(reload_t *reload)
{
    if (reload->has_thread)
        pthread_join(reload->thread, NULL);
    reload->has_thread = false;
}

void reload_abandon(reload_t *reload)
{
    if (!reload)
        return;
    wait_for_thread(reload);
    if (reload->is_loaded)
        worldfile_free(&reload->loaded);
    built_maps_free(&reload->built);
    spawn_patch_free(&reload->patch);
    free((void *)reload->record.at);
    VEC_FREE(&reload->held);
    free(reload);
}

/* The ticks since it began may have dropped a map from the engine, and their snapshots a copy. */
static bool complete_maps(reload_t *reload, const settings_t *merged)
{
    for (size_t i = 0; i < reload->loaded.map_file_count; i++) {
        if (!keep_copy(reload, &reload->loaded.map_files[i], engine_next_tick(reload->engine), true))
            return false;
    }
    if (map_supply_build(&(map_supply_t){&reload->loaded, NULL}, merged, reload->engine, &reload->built))
        return true;
    snprintf(reload->why, RELOAD_WHY_BYTES, "a map cannot be used; the cluster's log says why");
    return false;
}

static settings_t *merge(reload_t *reload)
{
    char conflict[RELOAD_WHY_BYTES / 2];
    settings_t *merged =
        settings_merge(engine_settings(reload->engine), reload->loaded.settings, conflict, sizeof conflict);
    if (merged && (reload->kind == RELOAD_DRY_RUN || complete_maps(reload, merged)))
        return merged;
    if (!merged)
        snprintf(reload->why, RELOAD_WHY_BYTES, "%s: %s", reload->source.path, conflict);
    free(merged);
    return NULL;
}

void reload_end(reload_t *reload, reloaded_t *result)
{
    wait_for_thread(reload);
    settings_t *merged = reload->is_valid ? merge(reload) : NULL;
    *result = (reloaded_t){merged, reload->built, reload->patch, .has_bad_table = reload->has_bad_table};
    reload->built = (built_maps_t){0};
    reload->patch = (spawn_patch_t){0};
    char *why = result->why;
    memcpy(why, reload->why, RELOAD_WHY_BYTES);
    reload_abandon(reload);
    make_presentable(why);
    for (const char *line = why; *line;) {
        int length = (int)strcspn(line, "\n");
        if (merged)
            log_warning("reload: %.*s", length, line);
        else
            log_error("reload changed nothing: %.*s", length, line);
        line += length + (line[length] == '\n');
    }
}
