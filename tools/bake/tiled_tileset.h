/* What baking needs of Tiled's tilesets: each tile's properties, and where its picture lies as an object. */
#ifndef TOOLS_BAKE_TILED_TILESET_H
#define TOOLS_BAKE_TILED_TILESET_H

#include "common/base/vec.h"
#include "tools/bake/tiled_file.h"

typedef struct {
    double x, y; /* y grows downwards, as rows do */
} tiled_point_t;

typedef struct {
    uint32_t gid;
    tiled_point_t size;   /* in pixels */
    tiled_point_t offset; /* in pixels, at that size */
    tiled_point_t anchor; /* the point of the picture that an object's position names, from 0 to 1 */
    json_t *properties;   /* by name; may be NULL */
} tiled_tile_t;

/* A zeroed one is empty. */
typedef struct {
    VEC(tiled_tile_t) defaults;  /* of each tileset, under its first gid, ascending */
    VEC(tiled_tile_t) described; /* the tiles that have an entry of their own, ascending */
} tiled_tilesets_t;

/* `list` has the tilesets of a map or a template, each embedded or the name of a file. */
bool tiled_tilesets_read(const tiled_file_t *file, const json_t *list, tiled_tilesets_t *tilesets);

/* NULL if no tileset has it. */
const tiled_tile_t *tiled_tilesets_find(const tiled_tilesets_t *tilesets, uint32_t gid);

void tiled_tilesets_free(tiled_tilesets_t *tilesets);

/* Puts the "properties" of a tile or an object in `properties`, by name, over any that are there. */
void tiled_properties_add(const tiled_file_t *file, const json_t *node, json_t *properties);

#endif
