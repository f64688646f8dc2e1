/* Reads the triangles of an OBJ, glTF or GLB file, through Assimp, into our axes and units. */
#ifndef TOOLS_BAKE_MODEL_H
#define TOOLS_BAKE_MODEL_H

#include "tools/bake/request.h"

enum { MODEL_BYTES_MAX = 1 << 30 };

/* Seen from its front, each triangle is anticlockwise. */
typedef VEC(triangle_t) model_t;

/* Gives at least one triangle, or reports an error. Free the model either way. */
bool model_read(const char *path, const placement_t *placement, diagnostics_t *diagnostics, model_t *model);

#endif
