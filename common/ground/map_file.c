#include "common/ground/map_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(triangle_t) == 36 && sizeof(outline_t) == 2,
               "the file's arrays are copied as they are");

typedef struct {
    char magic[sizeof MAP_FILE_MAGIC - 1];
    uint32_t version, is_flat, corners, triangles, outlines;
} map_head_t;

static uint64_t bytes_of(const map_head_t *head)
{
    return sizeof *head + (uint64_t)head->corners * sizeof(point_t) + (uint64_t)head->triangles * sizeof(triangle_t) +
           (uint64_t)head->outlines * sizeof(outline_t) + sizeof(uint64_t);
}

static uint8_t *put(uint8_t *to, const void *from, size_t bytes)
{
    return bytes ? mempcpy(to, from, bytes) : to;
}

uint8_t *map_file_pack(const shapes_t *shapes, size_t *bytes)
{
    map_head_t head = {MAP_FILE_MAGIC,
                       MAP_FILE_VERSION,
                       shapes->is_flat,
                       (uint32_t)shapes->corners.count,
                       (uint32_t)shapes->triangles.count,
                       (uint32_t)shapes->outlines.count};
    *bytes = bytes_of(&head);
    uint8_t *file = must_calloc(*bytes, 1);
    uint8_t *at = put(file, &head, sizeof head);
    at = put(at, shapes->corners.at, head.corners * sizeof(point_t));
    at = put(at, shapes->triangles.at, head.triangles * sizeof(triangle_t));
    at = put(at, shapes->outlines.at, head.outlines * sizeof(outline_t));
    uint64_t checksum = XXH3_64bits(file, (size_t)(at - file));
    put(at, &checksum, sizeof checksum);
    return file;
}

uint64_t map_file_checksum(const uint8_t *file, size_t bytes)
{
    uint64_t checksum = 0;
    if (bytes >= sizeof checksum)
        memcpy(&checksum, file + bytes - sizeof checksum, sizeof checksum);
    return checksum;
}

static bool is_whole(const uint8_t *file, size_t bytes, const map_head_t *head, char why[GROUND_WHY_BYTES])
{
    uint64_t checksum = map_file_checksum(file, bytes);
    if (memcmp(head->magic, MAP_FILE_MAGIC, sizeof head->magic) != 0)
        snprintf(why, GROUND_WHY_BYTES, "it is not an .agromap file");
    else if (bytes >= sizeof *head && head->version != MAP_FILE_VERSION)
        snprintf(why, GROUND_WHY_BYTES, "it has format %" PRIu32 ", and this release reads format %d", head->version,
                 MAP_FILE_VERSION);
    else if (bytes != bytes_of(head))
        snprintf(why, GROUND_WHY_BYTES, "it is damaged: it has %zu bytes, and should have %" PRIu64, bytes,
                 bytes_of(head));
    else if (checksum != XXH3_64bits(file, bytes - sizeof checksum) || head->is_flat > 1)
        snprintf(why, GROUND_WHY_BYTES, "it is damaged: its checksum is wrong");
    else
        return true;
    return false;
}

#define TAKE(vec, wanted, from)                                                                                        \
    (VEC_RESERVE(vec, wanted), (vec)->count = (wanted), put((uint8_t *)(vec)->at, from, (wanted)*VEC_ITEM_BYTES(vec)), \
     (from) += (wanted)*VEC_ITEM_BYTES(vec))

bool map_file_unpack(const uint8_t *file, size_t bytes, shapes_t *shapes, char why[GROUND_WHY_BYTES])
{
    map_head_t head = {0};
    put((uint8_t *)&head, file, MIN(bytes, sizeof head));
    *shapes = (shapes_t){.is_flat = head.is_flat};
    if (!is_whole(file, bytes, &head, why))
        return false;
    const uint8_t *at = file + sizeof head;
    TAKE(&shapes->corners, head.corners, at);
    TAKE(&shapes->triangles, head.triangles, at);
    TAKE(&shapes->outlines, head.outlines, at);
    if (shapes_check(shapes, why))
        return true;
    shapes_free(shapes);
    return false;
}
