/* An orthogonal Tiled map, read into layers of tiles and outlines that are measured in tiles. */
#ifndef TOOLS_BAKE_TILED_MAP_H
#define TOOLS_BAKE_TILED_MAP_H

#include "tools/bake/tiled_object.h"

enum { TILED_TILES_MAX = 1 << 27 /* of all layers together, empty ones too */, TILED_LAYER_PATH_BYTES = 1024 };

typedef enum { LAYER_TILES, LAYER_OBJECTS, LAYER_IMAGE, LAYER_GROUP } tiled_layer_kind_t;

/* All of a layer, or one piece of it in an infinite map. */
typedef struct {
    tiled_point_t at; /* with the layer's offset */
    uint32_t columns, rows;
    uint32_t *gids; /* row by row */
} tiled_chunk_t;

typedef struct {
    char *path;       /* such as "House/Walls" */
    const char *name; /* the end of the path */
    size_t parent;    /* 1 + the index of its group, or 0 */
    tiled_layer_kind_t kind;
    size_t count; /* of its tiles or objects */
    VEC(tiled_chunk_t) chunks;
    VEC(tiled_object_t) objects;
} tiled_layer_t;

typedef struct {
    tiled_file_t file;
    bool is_infinite;
    uint32_t columns, rows; /* unless infinite */
    tiled_tilesets_t tilesets;
    VEC(tiled_layer_t) layers; /* from the bottom up, each group before its layers */
} tiled_map_t;

/* Reports why if it cannot. Free the map even then. */
bool tiled_map_read(const char *path, diagnostics_t *diagnostics, tiled_map_t *map);

void tiled_map_free(tiled_map_t *map);

#endif
