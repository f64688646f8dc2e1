/* What `agro bake` was asked for, and the form of a function that reads one type of file. */
#ifndef TOOLS_BAKE_REQUEST_H
#define TOOLS_BAKE_REQUEST_H

#include "common/files/diagnostics.h"
#include "common/ground/shapes.h"

typedef VEC(const char *) name_list_t;

typedef struct {
    name_list_t walls, water, floor; /* layers */
    name_list_t wall_properties;
} tiled_options_t;

typedef struct {
    const char *source;
    tiled_options_t tiled;
} bake_request_t;

/* Fills zeroed shapes, which the caller checks, and frees whatever the result. False after reporting an error. */
typedef bool reader_t(const bake_request_t *request, diagnostics_t *diagnostics, shapes_t *shapes);

#endif
