/* Reads the rows of a spawn table. */
#ifndef COMMON_FILES_SPAWNTABLE_H
#define COMMON_FILES_SPAWNTABLE_H

#include "common/files/textfile.h"
#include "common/model/settings.h"

/* One tick spawns them all. */
enum { SPAWN_TABLE_ROWS_MAX = 12000000 };

typedef struct {
    const char *path; /* for messages */
    const settings_t *settings;
    uint64_t first_id;
    int fallback; /* a template, or NAME_UNKNOWN */
    diagnostics_t *diagnostics;
    bool is_for_map; /* its rows have no id and no instance */
    bool wants_lines;
} spawntable_request_t;

typedef struct {
    spawn_t *spawns; /* the caller frees them, and may not use them if an error was reported */
    size_t count;
    size_t fallback_count; /* of rows for which the fallback stands in */
    unsigned *lines;       /* of each spawn, if they are wanted; the caller frees them */
} spawntable_t;

spawntable_t spawntable_read(const textfile_t *file, const spawntable_request_t *request);

#endif
