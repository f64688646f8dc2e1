/* The bytes of an .agromap file, format 1. Numbers are little-endian, and positions are hundredths.
 *
 *     8 bytes    "agro-map"
 *     4          the format's version
 *     4          1 if it is flat, or else 0
 *     4, 4, 4    how many corners, triangles and polygons it has
 *     12 each    the corners, as x, y and z
 *     36 each    the triangles, likewise
 *     2 each     the polygons: how many of the corners are its own, and its surface_t
 *     8          XXH3 of all that comes before, which is also the map's name in a journal */
#ifndef COMMON_GROUND_MAP_FILE_H
#define COMMON_GROUND_MAP_FILE_H

#include "common/ground/shapes.h"

#define MAP_FILE_MAGIC "agro-map"

enum { MAP_FILE_VERSION = 1 };

/* Free the result. */
uint8_t *map_file_pack(const shapes_t *shapes, size_t *bytes);

/* Its last 8 bytes, which name it; or 0 if it is too short to have any. */
uint64_t map_file_checksum(const uint8_t *file, size_t bytes);

/* Checks all of it, with shapes_check too. On failure it says why, and there is nothing to free. */
bool map_file_unpack(const uint8_t *file, size_t bytes, shapes_t *shapes, char why[GROUND_WHY_BYTES]);

#endif
