#include "tools/bake/tiled_tileset.h"

#include "common/base/units.h"
#include "tools/bake/tiled_data.h"

#include <string.h>

void tiled_properties_add(const tiled_file_t *file, const json_t *node, json_t *properties)
{
    json_t *list = json_object_get(node, "properties");
    /* Before Tiled 1.2, JSON kept them by name. */
    if (json_is_object(list))
        json_object_update(properties, list);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *property = json_array_get(list, i);
        json_object_set(properties, tiled_text(file, property, "name"), json_object_get(property, "value"));
    }
}

static tiled_point_t anchor_of(const char *alignment)
{
    if (!*alignment || !strcmp(alignment, "unspecified"))
        alignment = "bottomleft";
    double x = strstr(alignment, "left") ? 0 : strstr(alignment, "right") ? 1 : 0.5;
    double y = strstr(alignment, "top") ? 0 : strstr(alignment, "bottom") ? 1 : 0.5;
    return (tiled_point_t){x, y};
}

static void add_tile(const tiled_file_t *file, const json_t *node, tiled_tile_t tile, tiled_tilesets_t *tilesets)
{
    tile.gid += (uint32_t)tiled_whole(file, node, "id", 0, TILED_GID_MASK);
    if (json_object_get(node, "width"))
        tile.size = (tiled_point_t){tiled_number(file, node, "width"), tiled_number(file, node, "height")};
    else if (json_object_get(node, "imagewidth"))
        tile.size = (tiled_point_t){tiled_number(file, node, "imagewidth"), tiled_number(file, node, "imageheight")};
    tile.properties = json_object();
    tiled_properties_add(file, node, tile.properties);
    *VEC_ADD(&tilesets->described) = tile;
}

/* `end_gid` is where the next tileset starts. */
static void add_tileset(const tiled_file_t *file, const json_t *node, uint32_t first_gid, uint32_t end_gid,
                        tiled_tilesets_t *tilesets)
{
    const json_t *offset = json_object_get(node, "tileoffset"), *tiles = json_object_get(node, "tiles");
    tiled_tile_t plain = {.gid = first_gid,
                          .size = {tiled_number(file, node, "tilewidth"), tiled_number(file, node, "tileheight")},
                          .offset = {tiled_number(file, offset, "x"), tiled_number(file, offset, "y")},
                          .anchor = anchor_of(tiled_text(file, node, "objectalignment"))};
    *VEC_ADD(&tilesets->defaults) = plain;
    size_t kept = tilesets->described.count;
    for (size_t i = 0; i < json_array_size(tiles); i++)
        add_tile(file, json_array_get(tiles, i), plain, tilesets);
    /* Before Tiled 1.2, JSON kept them apart from the tiles. */
    const char *id = NULL;
    json_t *properties = NULL;
    json_object_foreach(json_object_get(node, "tileproperties"), id, properties)
    {
        json_t *tile = json_pack("{sssO}", "id", id, "properties", properties);
        add_tile(file, tile, plain, tilesets);
        json_decref(tile);
    }
    /* A tileset may have grown since the map was saved, but the numbers beyond still mean the next one's tiles. */
    for (size_t i = kept; i < tilesets->described.count; i++)
        if (tilesets->described.at[i].gid < end_gid)
            tilesets->described.at[kept++] = tilesets->described.at[i];
        else
            json_decref(tilesets->described.at[i].properties);
    tilesets->described.count = kept;
}

static int by_gid(const void *a, const void *b)
{
    RETURN_IF_DIFFERENT(((const tiled_tile_t *)a)->gid, ((const tiled_tile_t *)b)->gid);
    return 0;
}

bool tiled_tilesets_read(const tiled_file_t *file, const json_t *list, tiled_tilesets_t *tilesets)
{
    for (size_t i = 0; i < json_array_size(list) && tiled_is_good(file); i++) {
        const json_t *node = json_array_get(list, i), *next = json_array_get(list, i + 1);
        uint32_t first_gid = (uint32_t)tiled_whole(file, node, "firstgid", 1, TILED_GID_MASK);
        uint32_t end_gid = next ? (uint32_t)tiled_whole(file, next, "firstgid", first_gid, TILED_GID_MASK) : UINT32_MAX;
        const char *source = tiled_text(file, node, "source");
        tiled_file_t external = {0};
        if (!*source)
            add_tileset(file, node, first_gid, end_gid, tilesets);
        else if (tiled_file_open_from(&external, source, "tileset", file))
            add_tileset(&external, external.root, first_gid, end_gid, tilesets);
        tiled_file_close(&external);
    }
    if (tilesets->described.count)
        qsort(tilesets->described.at, tilesets->described.count, sizeof(tiled_tile_t), by_gid);
    return tiled_is_good(file);
}

static const tiled_tile_t *last_up_to(const tiled_tile_t *tiles, size_t count, uint32_t gid)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (tiles[middle].gid <= gid)
            low = middle + 1;
        else
            count = middle;
    }
    return low ? &tiles[low - 1] : NULL;
}

const tiled_tile_t *tiled_tilesets_find(const tiled_tilesets_t *tilesets, uint32_t gid)
{
    const tiled_tile_t *tile = last_up_to(tilesets->described.at, tilesets->described.count, gid);
    return tile && tile->gid == gid ? tile : last_up_to(tilesets->defaults.at, tilesets->defaults.count, gid);
}

void tiled_tilesets_free(tiled_tilesets_t *tilesets)
{
    for (size_t i = 0; i < tilesets->described.count; i++)
        json_decref(tilesets->described.at[i].properties);
    VEC_FREE(&tilesets->described);
    VEC_FREE(&tilesets->defaults);
}
