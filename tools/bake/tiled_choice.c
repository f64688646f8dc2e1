#include "tools/bake/tiled_choice.h"

#include "common/base/nearest.h"

#include <string.h>
#include <utf8proc.h>

static const char *const FLAGS[] = {[ROLE_WALLS] = "--walls", [ROLE_WATER] = "--water", [ROLE_FLOOR] = "--floor"};

/* The list is part of the error, and so is escaped and bounded as one. */
#define LIST(map, ...) diagnostics_error((map)->file.diagnostics, (file_line_t){(map)->file.path, 0}, __VA_ARGS__)

static void count_properties(json_t *properties, json_t *counts)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(properties, name, value)
    {
        json_int_t count = json_integer_value(json_object_get(counts, name));
        json_object_set_new(counts, name, json_integer(count + tiled_is_set(value)));
    }
}

/* By name: how many of the tilesets' tiles and of the objects have it set. */
static json_t *property_counts(const tiled_map_t *map)
{
    json_t *counts = json_object();
    for (size_t i = 0; i < map->tilesets.described.count; i++)
        count_properties(map->tilesets.described.at[i].properties, counts);
    for (size_t i = 0; i < map->layers.count; i++)
        for (size_t k = 0; k < map->layers.at[i].objects.count; k++)
            count_properties(map->layers.at[i].objects.at[k].properties, counts);
    return counts;
}

static void list_layers(const tiled_map_t *map)
{
    for (size_t i = 0; i < map->layers.count; i++) {
        const tiled_layer_t *layer = &map->layers.at[i];
        if (layer->kind == LAYER_GROUP)
            LIST(map, "  layer '%s': a group", layer->path);
        else if (layer->kind != LAYER_IMAGE)
            LIST(map, "  layer '%s': %zu %s%s", layer->path, layer->count,
                 layer->kind == LAYER_TILES ? "tile" : "object", layer->count == 1 ? "" : "s");
    }
}

static void list_properties(const tiled_map_t *map, json_t *counts)
{
    const char *name = NULL;
    json_t *count = NULL;
    json_object_foreach(counts, name, count)
    {
        LIST(map, "  property '%.200s': set on %lld of the tiles and objects", name, json_integer_value(count));
    }
}

static bool fail_unknown(const tiled_map_t *map, const char *flag, const char *what, nearest_t nearest)
{
    if (nearest.name)
        return tiled_fail(&map->file, "%s: there is no %s '%.200s'; did you mean '%.200s'?", flag, what, nearest.word,
                          nearest.name);
    return tiled_fail(&map->file, "%s: there is no %s '%.200s'", flag, what, nearest.word);
}

/* An accented letter may be one character or two, and looks the same. */
static bool is_same_name(const char *a, const char *b)
{
    char *first = (char *)utf8proc_NFC((const uint8_t *)a), *second = (char *)utf8proc_NFC((const uint8_t *)b);
    bool is_same = first && second && !strcmp(first, second);
    free(first);
    free(second);
    return is_same;
}

static bool choose_layer(const tiled_map_t *map, const char *name, tiled_role_t role, tiled_role_t *roles)
{
    nearest_t nearest = {.word = name};
    bool is_found = false, is_image = false;
    for (size_t i = 0; i < map->layers.count; i++) {
        const tiled_layer_t *layer = &map->layers.at[i];
        if (!is_same_name(name, layer->name) && !is_same_name(name, layer->path)) {
            nearest_offer(&nearest, layer->name);
            nearest_offer(&nearest, layer->path);
        } else if (layer->kind == LAYER_IMAGE) {
            is_image = true;
        } else if (roles[i] && roles[i] != role) {
            return tiled_fail(&map->file, "the layer '%.200s' is named by both %s and %s", layer->path, FLAGS[roles[i]],
                              FLAGS[role]);
        } else {
            roles[i] = role;
            is_found = true;
        }
    }
    if (is_found)
        return true;
    if (is_image)
        tiled_fail(&map->file, "%s: '%.200s' is an image layer; name a tile or object layer", FLAGS[role], name);
    else
        fail_unknown(map, FLAGS[role], "layer", nearest);
    list_layers(map);
    return false;
}

static bool choose_layers(const tiled_map_t *map, const name_list_t *names, tiled_role_t role, tiled_role_t *roles)
{
    for (size_t i = 0; i < names->count; i++)
        if (!choose_layer(map, names->at[i], role, roles))
            return false;
    return true;
}

static bool check_property(const tiled_map_t *map, json_t *counts, const char *name)
{
    if (json_object_get(counts, name))
        return true;
    nearest_t nearest = {.word = name};
    for (void *each = json_object_iter(counts); each; each = json_object_iter_next(counts, each))
        nearest_offer(&nearest, json_object_iter_key(each));
    fail_unknown(map, "--wall-property", "tile or object with the property", nearest);
    list_properties(map, counts);
    return false;
}

bool tiled_choose(const tiled_map_t *map, const tiled_options_t *options, tiled_role_t *roles)
{
    json_t *counts = property_counts(map);
    if (options->walls.count + options->water.count + options->floor.count + options->wall_properties.count == 0) {
        tiled_fail(&map->file, "what stops walking? Say with --walls LAYER, --water LAYER or --wall-property NAME");
        list_layers(map);
        list_properties(map, counts);
    }
    bool is_good = tiled_is_good(&map->file) && choose_layers(map, &options->walls, ROLE_WALLS, roles) &&
                   choose_layers(map, &options->water, ROLE_WATER, roles) &&
                   choose_layers(map, &options->floor, ROLE_FLOOR, roles);
    for (size_t i = 0; is_good && i < options->wall_properties.count; i++)
        is_good = check_property(map, counts, options->wall_properties.at[i]);
    json_decref(counts);
    for (size_t i = 0; i < map->layers.count; i++)
        if (!roles[i] && map->layers.at[i].parent)
            roles[i] = roles[map->layers.at[i].parent - 1];
    return is_good;
}

bool tiled_has_wall_property(const tiled_options_t *options, const json_t *properties)
{
    for (size_t i = 0; i < options->wall_properties.count; i++)
        if (tiled_is_set(json_object_get(properties, options->wall_properties.at[i])))
            return true;
    return false;
}
