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

/* How a model's numbers become positions: turned, then scaled, then moved. */
typedef struct {
    bool is_z_up;
    int64_t scale_millionths;
    int64_t offset[3]; /* in hundredths, along our axes */
} placement_t;

/* Who is to walk on a model, and how finely it is measured. Lengths are in hundredths. */
typedef struct {
    int64_t radius, height, climb;
    int64_t slope; /* in hundredths of a degree */
    int64_t cell, cell_height;
    int64_t least_island; /* in hundredths of a square unit */
    uint64_t tile_cells;  /* along each side */
} floor_options_t;

typedef struct {
    placement_t placement;
    floor_options_t floors;
    bool is_navmesh;
    const char *sight; /* with a navmesh: the model that blocks sight, or NULL */
} model_options_t;

typedef struct {
    const char *source;
    tiled_options_t tiled;
    model_options_t model;
} bake_request_t;

/* Fills zeroed shapes, which the caller checks, and frees whatever the result. False after reporting an error. */
typedef bool reader_t(const bake_request_t *request, diagnostics_t *diagnostics, shapes_t *shapes);

#endif
