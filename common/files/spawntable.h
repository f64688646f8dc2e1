/* Reads the rows of a spawn table. */
#ifndef COMMON_FILES_SPAWNTABLE_H
#define COMMON_FILES_SPAWNTABLE_H

#include "common/files/textfile.h"
#include "common/files/worldfile.h"

typedef struct {
    const char *path; /* for messages */
    uint64_t first_id;
    int fallback; /* a template, or NAME_UNKNOWN */
    diagnostics_t *report;
} spawntable_request_t;

/* Fills in the spawns of `world`, whose settings must be there. They are only to be freed if an error was reported. */
void spawntable_read(const textfile_t *file, const spawntable_request_t *request, worldfile_t *world);

#endif
