/* Reads a world file, and the maps and spawn tables that it names, into settings and a list of spawns. */
#ifndef COMMON_FILES_WORLDFILE_H
#define COMMON_FILES_WORLDFILE_H

#include "common/files/spawntable.h"
#include "common/ground/ground.h"
#include "common/model/map_files.h"

#include <stdio.h>

enum { WORLD_FILE_BYTES_MAX = 64 << 20, SPAWN_TABLE_BYTES_MAX = 1 << 30 };

/* One key=value from outside the world file, such as a scenario's `set` line. It wins over the file. A NULL key only
 * declares the section. */
typedef struct {
    const char *file; /* for messages; a relative path starts from its folder */
    unsigned line;
    const char *section, *key, *value;
} override_t;

typedef struct {
    const char *path; /* NULL: the built-in settings */
    const override_t *overrides;
    size_t override_count;
    bool skip_spawns; /* leave the world's own spawn table unread */
    FILE *messages;   /* gets each error and warning as "FILE:LINE: cause; what is allowed" */
    bool skip_maps;   /* likewise the maps' files and tables, so that the settings are fit only to be looked at */
    bool keep_grounds;
    bool warn_off_ground; /* of spawns and route points */
} worldfile_request_t;

/* What a [map.NAME] was made from. */
typedef struct {
    char *file, *spawns;    /* paths from the working folder; NULL for none */
    int32_t cell;           /* 0 unless it is a text grid */
    const ground_t *ground; /* only with `keep_grounds` */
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

/* Reports every problem that it finds, and returns false, with nothing to free, if any was an error. */
bool worldfile_load(const worldfile_request_t *request, worldfile_t *loaded);
void worldfile_free(worldfile_t *loaded);

#endif
