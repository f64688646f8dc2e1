/* Gets an OBJ file ready for Assimp, which reads floats, and passes over lines that it cannot read. So this checks
 * corners and faces, and moves the model close to 0 while its numbers are still exact. */
#ifndef TOOLS_BAKE_OBJ_TEXT_H
#define TOOLS_BAKE_OBJ_TEXT_H

#include "common/base/vec.h"
#include "common/files/diagnostics.h"

#include <stdint.h>

typedef struct {
    VEC(char) text;    /* not terminated; only corners and faces */
    int64_t origin[3]; /* in the file's units and axes: what was taken from each corner */
} obj_text_t;

/* `obj` is zeroed at first. False after reporting an error. Free the text either way. */
bool obj_text_read(const char *path, size_t max_bytes, diagnostics_t *diagnostics, obj_text_t *obj);

#endif
