/* Makes a map from a 3D model, which is either a level or a finished navigation mesh. */
#ifndef TOOLS_BAKE_MODEL_BAKE_H
#define TOOLS_BAKE_MODEL_BAKE_H

#include "tools/bake/request.h"

bool model_bake(const bake_request_t *request, diagnostics_t *diagnostics, shapes_t *shapes);

#endif
