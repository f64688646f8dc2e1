/* One of Tiled's files (a map, a tileset or a template), saved as XML or as JSON, and the values in it. The first fault
 * is reported and later ones are not, so a reader may take several values before it asks whether they were good. */
#ifndef TOOLS_BAKE_TILED_FILE_H
#define TOOLS_BAKE_TILED_FILE_H

#include "common/files/diagnostics.h"

#include <jansson.h>
#include <limits.h>
#include <stdint.h>

enum { TILED_FILE_BYTES_MAX = 256 << 20, TILED_NUMBER_MAX = 1000000000 };

typedef struct {
    char path[PATH_MAX];
    char place[256]; /* opens each message, such as "layer 'Walls': " */
    json_t *root;    /* laid out as in Tiled's JSON, except that XML leaves numbers as strings */
    diagnostics_t *diagnostics;
} tiled_file_t;

/* `kind` is "map", "tileset" or "template". Close the file even after a failure. */
bool tiled_file_open(tiled_file_t *file, const char *path, const char *kind, diagnostics_t *diagnostics);

/* The same for a file that another one names. */
bool tiled_file_open_from(tiled_file_t *file, const char *name, const char *kind, const tiled_file_t *from);

void tiled_file_close(tiled_file_t *file);

bool tiled_is_good(const tiled_file_t *file);

/* Returns false. */
bool tiled_fail(const tiled_file_t *file, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* These read a member of `node`. One that is absent or faulty gives "", NULL, 0 or the nearest value allowed. */
const char *tiled_text(const tiled_file_t *file, const json_t *node, const char *key);
json_t *tiled_list(const tiled_file_t *file, const json_t *node, const char *key);
double tiled_number(const tiled_file_t *file, const json_t *node, const char *key);
int64_t tiled_whole(const tiled_file_t *file, const json_t *node, const char *key, int64_t min, int64_t max);

/* Whether a value is there, and is anything but false, 0 or empty. */
bool tiled_is_set(const json_t *value);

#endif
