/* Finds the files of the maps that some settings name, and builds those that the engine does not hold yet. */
#ifndef COORDINATOR_WORLD_MAP_SUPPLY_H
#define COORDINATOR_WORLD_MAP_SUPPLY_H

#include "common/files/worldfile.h"
#include "coordinator/engine/engine.h"
#include "coordinator/store/store.h"

/* Where to look, in this order. */
typedef struct {
    const worldfile_t *world_file;
    store_t *store; /* before it starts writing; or NULL */
} map_supply_t;

/* Adds to `built` what it lacks. The engine may be NULL. Logs why it fails. */
bool map_supply_build(const map_supply_t *supply, const settings_t *settings, const engine_t *engine,
                      built_maps_t *built);

#endif
