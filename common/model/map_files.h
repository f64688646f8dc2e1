/* The packed .agromap files (common/ground/map_file.h) that go with some settings, whose maps name them by checksum. */
#ifndef COMMON_MODEL_MAP_FILES_H
#define COMMON_MODEL_MAP_FILES_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t checksum; /* its last 8 bytes */
    uint8_t *file;
    size_t bytes;
} map_file_t;

/* NULL if none has that checksum. */
static inline const map_file_t *map_files_find(const map_file_t *files, size_t count, uint64_t checksum)
{
    for (size_t i = 0; i < count; i++)
        if (files[i].checksum == checksum)
            return &files[i];
    return NULL;
}

#endif
