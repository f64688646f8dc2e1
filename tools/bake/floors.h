/* Finds where a walker can go in a model, a tile at a time. */
#ifndef TOOLS_BAKE_FLOORS_H
#define TOOLS_BAKE_FLOORS_H

#include "tools/bake/model.h"

/* Seen from above, the model's box may hold this many cells. */
#define FLOORS_CELLS_MAX INT64_C(4000000000)

/* Adds the polygons to empty shapes. False after reporting an error. */
bool floors_find(const bake_request_t *request, const model_t *model, diagnostics_t *diagnostics, shapes_t *shapes);

#endif
