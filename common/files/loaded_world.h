/* What a world's files hold, once they are read. */
#ifndef COMMON_FILES_LOADED_WORLD_H
#define COMMON_FILES_LOADED_WORLD_H

#include "common/ground/ground.h"
#include "common/model/map_files.h"
#include "common/model/settings.h"

/* What a [map.NAME] was made from. */
typedef struct {
    char *file, *spawns;    /* paths from the working folder; NULL for none */
    int32_t cell;           /* 0 unless it is a text grid */
    const ground_t *ground; /* NULL unless the request keeps grounds */
} map_source_t;

typedef struct {
    settings_t *settings;
    spawn_t *spawns;
    size_t spawn_count;
    size_t fallback_count; /* of the spawns, those that `fallback_template` stands in for */
    map_file_t *map_files; /* of the settings' maps, each distinct file once */
    size_t map_file_count;
    ground_t **grounds;        /* by file */
    map_source_t *map_sources; /* by map */
    size_t map_source_count;
    size_t warning_count;
} worldfile_t;

#endif
