/* Reads a world file, and the maps and spawn tables that it names, into settings and a list of spawns. */
#ifndef COMMON_FILES_WORLDFILE_H
#define COMMON_FILES_WORLDFILE_H

#include "common/files/loaded_world.h"
#include "common/files/spawntable.h"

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

/* Reports every problem that it finds, and returns false, with nothing to free, if any was an error. */
bool worldfile_load(const worldfile_request_t *request, worldfile_t *loaded);
void worldfile_free(worldfile_t *loaded);

#endif
