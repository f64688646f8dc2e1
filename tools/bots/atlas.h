/* The bots' own copy of the maps, read from a world file. */
#ifndef TOOLS_BOTS_ATLAS_H
#define TOOLS_BOTS_ATLAS_H

#include "common/files/worldfile.h"
#include "common/ground/path.h"
#include "tools/support/connection.h"

/* A zeroed one has no maps. */
typedef struct {
    worldfile_t world;
    bool was_sought, has_warned;
    path_t path; /* scratch for searches */
} atlas_t;

typedef struct {
    const ground_t *ground; /* NULL for no map */
    int32_t eye_height;
} atlas_map_t;

/* False, having said why, if the file has errors. */
bool atlas_load(atlas_t *atlas, const char *world_file);

/* Unless it has tried before, loads the file that the cluster's stats socket names, if it can. */
void atlas_seek(atlas_t *atlas, const connection_t *connection);

atlas_map_t atlas_named(const atlas_t *atlas, const char *name);

/* The map that the world file gives the instance. */
atlas_map_t atlas_of_instance(const atlas_t *atlas, uint64_t instance);

void atlas_free(atlas_t *atlas);

#endif
