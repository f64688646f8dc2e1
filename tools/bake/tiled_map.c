#include "tools/bake/tiled_map.h"

#include "common/base/units.h"
#include "tools/bake/tiled_data.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    tiled_map_t *map;
    tiled_object_reader_t objects;
    uint64_t tile_count;
} reader_t;

static void read_chunk(reader_t *reader, const json_t *layer_node, const json_t *node, tiled_point_t offset,
                       tiled_layer_t *layer)
{
    const tiled_file_t *file = &reader->map->file;
    tiled_chunk_t chunk = {.at = {tiled_number(file, node, "x") + offset.x / reader->objects.tile_pixels.x,
                                  tiled_number(file, node, "y") + offset.y / reader->objects.tile_pixels.y},
                           .columns = (uint32_t)tiled_whole(file, node, "width", 1, TILED_TILES_MAX),
                           .rows = (uint32_t)tiled_whole(file, node, "height", 1, TILED_TILES_MAX)};
    size_t count = (size_t)chunk.columns * chunk.rows;
    reader->tile_count += count;
    if (reader->tile_count > TILED_TILES_MAX)
        tiled_fail(file, "the map's layers hold more than %d tiles in all", TILED_TILES_MAX);
    if (!tiled_is_good(file))
        return;
    chunk.gids = must_calloc(count, sizeof *chunk.gids);
    *VEC_ADD(&layer->chunks) = chunk;
    if (tiled_data_decode(file, layer_node, json_object_get(node, "data"), chunk.gids, count))
        for (size_t i = 0; i < count; i++)
            layer->count += chunk.gids[i] != 0;
}

static void read_tiles(reader_t *reader, const json_t *node, tiled_point_t offset, tiled_layer_t *layer)
{
    tiled_file_t *file = &reader->map->file;
    const json_t *chunks = tiled_list(file, node, "chunks");
    const char *text = json_string_value(json_object_get(node, "data"));
    bool has_data = text ? text[strspn(text, " \t\n")] != 0 : json_array_size(json_object_get(node, "data")) != 0;
    /* An empty layer of an infinite map has neither. */
    if (!chunks && (has_data || !reader->map->is_infinite))
        read_chunk(reader, node, node, offset, layer);
    for (size_t i = 0; i < json_array_size(chunks) && tiled_is_good(file); i++) {
        snprintf(file->place, sizeof file->place, "layer '%.160s', chunk %zu: ", layer->path, i + 1);
        read_chunk(reader, node, json_array_get(chunks, i), offset, layer);
    }
}

static void read_objects(reader_t *reader, const json_t *node, tiled_point_t offset, tiled_layer_t *layer)
{
    tiled_file_t *file = &reader->map->file;
    const json_t *list = tiled_list(file, node, "objects");
    for (; layer->count < json_array_size(list) && tiled_is_good(file); layer->count++) {
        json_t *object = json_array_get(list, layer->count);
        int64_t id = tiled_whole(file, object, "id", 0, UINT32_MAX);
        snprintf(file->place, sizeof file->place, "layer '%.160s', object %" PRId64 ": ", layer->path, id);
        tiled_object_read(&reader->objects, object, offset, VEC_ADD(&layer->objects));
    }
}

/* Good until the next is added. */
static tiled_layer_t *add_layer(tiled_map_t *map, const char *name, size_t parent)
{
    char path[TILED_LAYER_PATH_BYTES];
    int name_at = snprintf(path, sizeof path, "%s%s", parent ? map->layers.at[parent - 1].path : "", parent ? "/" : "");
    if ((size_t)name_at + strlen(name) >= sizeof path) {
        tiled_fail(&map->file, "a layer's name, with those of its groups, is longer than %zu bytes", sizeof path - 1);
        return NULL;
    }
    size_t bytes = (size_t)name_at + strlen(name) + 1;
    tiled_layer_t *layer = VEC_ADD(&map->layers);
    *layer = (tiled_layer_t){.path = must_calloc(bytes, 1), .parent = parent};
    snprintf(layer->path, bytes, "%s%s", path, name);
    layer->name = layer->path + name_at;
    return layer;
}

/* The limit on a layer's path bounds how deep this goes. */
static void read_layers(reader_t *reader, const json_t *group, size_t parent, tiled_point_t group_offset)
{
    tiled_file_t *file = &reader->map->file;
    const json_t *list = tiled_list(file, group, "layers");
    for (size_t i = 0; i < json_array_size(list) && tiled_is_good(file); i++) {
        const json_t *node = json_array_get(list, i);
        file->place[0] = '\0';
        tiled_layer_t *layer = add_layer(reader->map, tiled_text(file, node, "name"), parent);
        if (!layer)
            return;
        snprintf(file->place, sizeof file->place, "layer '%.160s': ", layer->path);
        tiled_point_t offset = {group_offset.x + tiled_number(file, node, "offsetx"),
                                group_offset.y + tiled_number(file, node, "offsety")};
        const char *type = tiled_text(file, node, "type");
        if (!strcmp(type, "tilelayer")) {
            layer->kind = LAYER_TILES;
            read_tiles(reader, node, offset, layer);
        } else if (!strcmp(type, "objectgroup")) {
            layer->kind = LAYER_OBJECTS;
            read_objects(reader, node, offset, layer);
        } else if (!strcmp(type, "group")) {
            layer->kind = LAYER_GROUP;
            read_layers(reader, node, reader->map->layers.count, offset);
        } else if (!strcmp(type, "imagelayer")) {
            layer->kind = LAYER_IMAGE;
        } else {
            tiled_fail(file, "its type '%.40s' is unknown", type);
        }
    }
    file->place[0] = '\0';
}

bool tiled_map_read(const char *path, diagnostics_t *diagnostics, tiled_map_t *map)
{
    *map = (tiled_map_t){0};
    const tiled_file_t *file = &map->file;
    if (!tiled_file_open(&map->file, path, "map", diagnostics))
        return false;
    const json_t *root = file->root;
    const char *orientation = tiled_text(file, root, "orientation");
    if (strcmp(orientation, "orthogonal") != 0)
        return tiled_fail(file, "the map's orientation is %.40s; only orthogonal maps can be baked",
                          *orientation ? orientation : "missing");
    map->is_infinite = tiled_is_set(json_object_get(root, "infinite"));
    if (!map->is_infinite) {
        map->columns = (uint32_t)tiled_whole(file, root, "width", 1, TILED_TILES_MAX);
        map->rows = (uint32_t)tiled_whole(file, root, "height", 1, TILED_TILES_MAX);
    }
    reader_t reader = {.map = map, .objects = {.file = file, .tilesets = &map->tilesets}};
    reader.objects.tile_pixels.x = (double)tiled_whole(file, root, "tilewidth", 1, TILED_NUMBER_MAX);
    reader.objects.tile_pixels.y = (double)tiled_whole(file, root, "tileheight", 1, TILED_NUMBER_MAX);
    if (tiled_tilesets_read(file, tiled_list(file, root, "tilesets"), &map->tilesets))
        read_layers(&reader, root, 0, (tiled_point_t){0, 0});
    tiled_object_reader_free(&reader.objects);
    tiled_file_close(&map->file);
    return tiled_is_good(file);
}

void tiled_map_free(tiled_map_t *map)
{
    for (size_t i = 0; i < map->layers.count; i++) {
        tiled_layer_t *layer = &map->layers.at[i];
        for (size_t k = 0; k < layer->chunks.count; k++)
            free(layer->chunks.at[k].gids);
        for (size_t k = 0; k < layer->objects.count; k++)
            tiled_object_free(&layer->objects.at[k]);
        VEC_FREE(&layer->chunks);
        VEC_FREE(&layer->objects);
        free(layer->path);
    }
    VEC_FREE(&map->layers);
    tiled_tilesets_free(&map->tilesets);
    tiled_file_close(&map->file);
}
