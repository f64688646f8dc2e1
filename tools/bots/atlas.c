#include "tools/bots/atlas.h"

#include "tools/support/stats_query.h"

#include <stdlib.h>
#include <strings.h>

/* Warnings are for `agro check` to show. */
bool atlas_load(atlas_t *atlas, const char *world_file)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *messages = open_memstream(&text, &bytes);
    worldfile_request_t request = {
        .path = world_file, .skip_spawns = true, .keep_grounds = true, .messages = messages ? messages : stderr};
    worldfile_t loaded;
    bool is_loaded = worldfile_load(&request, &loaded);
    if (messages && fclose(messages) == 0 && !is_loaded)
        fputs(text, stderr);
    free(text);
    if (is_loaded)
        atlas->world = loaded;
    atlas->was_sought = true;
    return is_loaded;
}

void atlas_seek(atlas_t *atlas, const connection_t *connection)
{
    if (atlas->was_sought || connection->address)
        return;
    atlas->was_sought = true;
    agro_error_t error;
    json_t *stats = stats_query(connection->dir, &error);
    const char *world_file = json_string_value(json_object_get(stats, "world_file"));
    if (world_file)
        atlas_load(atlas, world_file);
    json_decref(stats);
}

static atlas_map_t numbered(const atlas_t *atlas, size_t number)
{
    return (atlas_map_t){atlas->world.map_sources[number].ground,
                         settings_maps(atlas->world.settings)[number].eye_height};
}

atlas_map_t atlas_named(const atlas_t *atlas, const char *name)
{
    for (size_t i = 0; i < atlas->world.map_source_count; i++)
        if (strcasecmp(settings_maps(atlas->world.settings)[i].name, name) == 0)
            return numbered(atlas, i);
    return (atlas_map_t){0};
}

atlas_map_t atlas_of_instance(const atlas_t *atlas, uint64_t instance)
{
    for (size_t i = 0; i < atlas->world.map_source_count; i++) {
        const map_t *map = &settings_maps(atlas->world.settings)[i];
        if (map->has_instance && map->instance == instance)
            return numbered(atlas, i);
    }
    return (atlas_map_t){0};
}

void atlas_free(atlas_t *atlas)
{
    if (atlas->world.settings)
        worldfile_free(&atlas->world);
    path_free(&atlas->path);
}
