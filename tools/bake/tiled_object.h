/* Turns the objects of a Tiled map into outlines, following their templates. */
#ifndef TOOLS_BAKE_TILED_OBJECT_H
#define TOOLS_BAKE_TILED_OBJECT_H

#include "tools/bake/tiled_tileset.h"

enum { TILED_CORNERS_MAX = 16000000 };

typedef struct {
    VEC(tiled_point_t) corners; /* in tiles; none for a point, a text or anything else that has no size */
    bool is_filled;             /* or else a line */
    json_t *properties;         /* by name: its own, over its template's, over its tile's */
} tiled_object_t;

typedef struct {
    json_t *object;
    tiled_tilesets_t tilesets;
} tiled_template_t;

/* Set the first three, and zero the rest. */
typedef struct {
    const tiled_file_t *file;
    const tiled_tilesets_t *tilesets;
    tiled_point_t tile_pixels;
    VEC(tiled_template_t) templates;
    json_t *template_indexes; /* by the name of the file */
    size_t corner_count;
} tiled_object_reader_t;

/* `offset` is that of the layer, in pixels. Free the object even after a failure. */
bool tiled_object_read(tiled_object_reader_t *reader, json_t *node, tiled_point_t offset, tiled_object_t *object);

void tiled_object_free(tiled_object_t *object);
void tiled_object_reader_free(tiled_object_reader_t *reader);

#endif
