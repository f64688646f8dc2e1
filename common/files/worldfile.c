#include "common/files/worldfile.h"

#include "common/files/draft.h"
#include "common/files/inifile.h"
#include "common/files/off_ground.h"
#include "common/files/resolve.h"
#include "common/files/world_maps.h"
#include "common/files/world_warnings.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const worldfile_request_t *request;
    draft_t draft;
    geography_t geography;
    int fallback;
    worldfile_t *loaded;
    spawntable_t world_table, *map_tables;
    char *world_table_path;
} loader_t;

static void open_section(void *draft, file_line_t where, const char *name)
{
    draft_open(draft, where, name);
}

static void set_key(void *draft, file_line_t where, const char *key, const char *value)
{
    draft_set(draft, where, key, value, false);
}

static bool take_more(void *draft, file_line_t where, char *line)
{
    return draft_take_more(draft, where, line);
}

static bool read_world_file(const char *path, draft_t *draft)
{
    textfile_t file;
    if (!textfile_read(path, WORLD_FILE_BYTES_MAX, draft->diagnostics, &file))
        return false;
    if (file.bytes == 0)
        diagnostics_warning(draft->diagnostics, (file_line_t){path, 0},
                            "the file is empty, so every setting has its default");
    inifile_visit(&file, path, draft->diagnostics, &(inifile_visitor_t){open_section, set_key, take_more, draft});
    textfile_free(&file);
    return true;
}

static void apply_overrides(const worldfile_request_t *request, draft_t *draft)
{
    file_line_t opened = {0};
    for (size_t i = 0; i < request->override_count; i++) {
        const override_t *override = &request->overrides[i];
        file_line_t where = {override->file ? override->file : "override", override->line};
        /* The keys of one line share its section, and any message about it. */
        if (i == 0 || where.line != opened.line || strcmp(where.file, opened.file) != 0 ||
            strcmp(override->section, override[-1].section) != 0)
            draft_open(draft, where, override->section);
        opened = where;
        if (override->key)
            draft_set(draft, where, override->key, override->value ? override->value : "", true);
    }
}

/* The table that the section's `spawns` names, if any. Sets `path`, which the caller frees. */
static spawntable_t read_spawn_table(loader_t *loader, const section_t *section, const setting_keys_t *keys,
                                     char **path)
{
    const draft_t *draft = &loader->draft;
    const given_t *given = draft_given(section, keys, "spawns");
    *path = given && given->text ? draft_readable_path(draft, given, "spawn table") : NULL;
    textfile_t file;
    if (!*path || !textfile_read(*path, SPAWN_TABLE_BYTES_MAX, draft->diagnostics, &file))
        return (spawntable_t){0};
    spawntable_request_t request = {
        .path = *path,
        .settings = loader->loaded->settings,
        .first_id = (uint64_t)draft_number(&draft->world, &world_keys, "first_spawn_id"),
        .fallback = loader->fallback,
        .diagnostics = draft->diagnostics,
        .is_for_map = keys == &map_keys,
        .wants_lines = loader->request->warn_off_ground && draft->maps.sections.count != 0,
    };
    spawntable_t table = spawntable_read(&file, &request);
    textfile_free(&file);
    return table;
}

static void add_map(loader_t *loader, uint32_t number)
{
    const section_t *section = &loader->draft.maps.sections.at[number];
    geography_t *geography = &loader->geography;
    map_t map = world_maps_read(&loader->draft, number, loader->request->skip_maps, loader->loaded);
    int rival = maps_find_instance(geography->maps.at, geography->maps.count, map.instance);
    if (map.has_instance && rival != NAME_UNKNOWN)
        diagnostics_error(loader->draft.diagnostics, draft_given(section, &map_keys, "instance")->where,
                          "instance %" PRIu64 " already has the map '%s'; an instance has one map", map.instance,
                          geography->maps.at[rival].name);

    spawntable_t *table = &loader->map_tables[number];
    if (!loader->request->skip_maps)
        *table = read_spawn_table(loader, section, &map_keys, &loader->loaded->map_sources[number].spawns);
    if (table->count <= MAP_SPAWNS_MAX - geography->map_spawns.count)
        map.spawn_count = (uint32_t)table->count;
    else
        diagnostics_error(loader->draft.diagnostics, draft_given(section, &map_keys, "spawns")->where,
                          "no room for the spawns of map '%s'; all maps together have at most %d", map.name,
                          MAP_SPAWNS_MAX);
    spawn_t *spawns = geography_add_map(geography, &map);
    for (uint32_t i = 0; i < map.spawn_count; i++)
        spawns[i] = table->spawns[i];
    free(table->spawns);
    table->spawns = NULL;
}

static void warn_of_places_off_the_ground(const loader_t *loader)
{
    const worldfile_t *world = loader->loaded;
    const map_t *maps = settings_maps(world->settings);
    off_ground_t check = off_ground_begin(&loader->draft, world);
    int map = NAME_UNKNOWN;
    for (size_t i = 0; i < loader->world_table.count; i++) {
        const spawn_t *spawn = &loader->world_table.spawns[i];
        if (i == 0 || spawn->instance != spawn[-1].instance)
            map = maps_find_instance(maps, world->settings->map_count, spawn->instance);
        off_ground_check_spawn(&check, spawn, (file_line_t){loader->world_table_path, loader->world_table.lines[i]},
                               map);
    }
    for (map = 0; map < (int)world->settings->map_count; map++)
        for (uint32_t i = 0; i < maps[map].spawn_count; i++)
            off_ground_check_spawn(&check, &settings_map_spawns(world->settings)[maps[map].first_spawn + i],
                                   (file_line_t){world->map_sources[map].spawns, loader->map_tables[map].lines[i]},
                                   map);
    off_ground_end(&check);
}

/* After an error `npc` stands in, so that the one cause gets one message. */
static int find_fallback(draft_t *draft)
{
    const given_t *given = draft_given(&draft->world, &world_keys, "fallback_template");
    if (!given || !given->text)
        return NAME_UNKNOWN;
    int number = draft_find_template(draft, given);
    return number == NAME_UNKNOWN ? TEMPLATE_NPC : number;
}

/* The settings get their routes first, since spawn tables name them, and their maps once those tables are read. */
static void load_draft(loader_t *loader)
{
    draft_t *draft = &loader->draft;
    worldfile_t *loaded = loader->loaded;
    loaded->settings = resolve_draft(draft);
    resolve_routes(draft, loaded->settings->tick_us, &loader->geography);
    loaded->settings = geography_put(&loader->geography, loaded->settings);
    world_warnings_report(draft, loaded->settings);
    loader->fallback = find_fallback(draft);

    size_t maps = loaded->map_source_count = draft->maps.sections.count;
    loaded->map_sources = must_calloc(maps, sizeof(map_source_t));
    loaded->map_files = must_calloc(maps, sizeof(map_file_t));
    loaded->grounds = must_calloc(maps, sizeof(ground_t *));
    loader->map_tables = must_calloc(maps, sizeof(spawntable_t));
    for (uint32_t i = 0; i < maps; i++)
        add_map(loader, i);
    loaded->settings = geography_put(&loader->geography, loaded->settings);

    if (!loader->request->skip_spawns)
        loader->world_table = read_spawn_table(loader, &draft->world, &world_keys, &loader->world_table_path);
    loaded->spawns = loader->world_table.spawns;
    loaded->spawn_count = loader->world_table.count;
    loaded->fallback_count = loader->world_table.fallback_count;
    if (loader->request->warn_off_ground && loaded->map_file_count != 0 && draft->diagnostics->errors == 0)
        warn_of_places_off_the_ground(loader);

    for (size_t i = 0; i < maps; i++)
        free(loader->map_tables[i].lines);
    free(loader->map_tables);
    free(loader->world_table.lines);
    free(loader->world_table_path);
    geography_free(&loader->geography);
}

static void drop_grounds(worldfile_t *loaded)
{
    for (size_t i = 0; i < loaded->map_source_count; i++) {
        free(loaded->grounds[i]);
        loaded->map_sources[i].ground = loaded->grounds[i] = NULL;
    }
}

bool worldfile_load(const worldfile_request_t *request, worldfile_t *loaded)
{
    *loaded = (worldfile_t){0};
    diagnostics_t diagnostics = {.stream = request->messages};
    loader_t loader = {.request = request, .loaded = loaded};
    draft_init(&loader.draft, &diagnostics);
    if (!request->path || read_world_file(request->path, &loader.draft)) {
        apply_overrides(request, &loader.draft);
        load_draft(&loader);
    }
    draft_free(&loader.draft);
    if (!request->keep_grounds)
        drop_grounds(loaded);
    loaded->warning_count = diagnostics.warnings;
    if (diagnostics_finish(&diagnostics))
        return true;
    worldfile_free(loaded);
    return false;
}

void worldfile_free(worldfile_t *loaded)
{
    drop_grounds(loaded);
    for (size_t i = 0; i < loaded->map_source_count; i++) {
        free(loaded->map_sources[i].file);
        free(loaded->map_sources[i].spawns);
    }
    for (size_t i = 0; i < loaded->map_file_count; i++)
        free(loaded->map_files[i].file);
    free(loaded->settings);
    free(loaded->spawns);
    free(loaded->map_files);
    free(loaded->grounds);
    free(loaded->map_sources);
    *loaded = (worldfile_t){0};
}
