/* Rereads a running world's file. */
#ifndef COORDINATOR_RELOAD_H
#define COORDINATOR_RELOAD_H

#include "coordinator/world/map_supply.h"

enum { RELOAD_WHY_BYTES = 4096 };

/* The settings that follow the engine's, as from settings_merge, or NULL. `why` gets the errors, or else any warnings,
 * as lines, and the log gets them too. The spawn table is not read. */
settings_t *reload_settings(const worldfile_request_t *source, const engine_t *engine, built_maps_t *maps,
                            char why[RELOAD_WHY_BYTES]);

#endif
