/* Decodes the tiles of a Tiled layer: a list, CSV, or base64 that is plain or packed by gzip, zlib or zstd. */
#ifndef TOOLS_BAKE_TILED_DATA_H
#define TOOLS_BAKE_TILED_DATA_H

#include "tools/bake/tiled_file.h"

/* A tile's number in the map. The bits above these flip and turn its picture. 0 is no tile. */
enum { TILED_GID_MASK = 0x0fffffff };

/* Fills `gids` from `data`, which is the layer's or that of one of its chunks, and must hold exactly `count` tiles.
 * Nothing is unpacked beyond that many. */
bool tiled_data_decode(const tiled_file_t *file, const json_t *layer, const json_t *data, uint32_t *gids, size_t count);

#endif
