/* Rereads a running world's file, builds its changed maps and copies them to the data folder. */
#ifndef COORDINATOR_RELOAD_H
#define COORDINATOR_RELOAD_H

#include "coordinator/world/map_supply.h"

enum { RELOAD_WHY_BYTES = 4096 };

typedef struct reload reload_t;

/* With `in_background` a thread does the slow part, and ticks may run meanwhile. The spawn table is not read. There
 * can be one at a time, and the arguments must outlast it. */
reload_t *reload_begin(const worldfile_request_t *source, const engine_t *engine, store_t *store, bool in_background);

bool reload_is_ready(const reload_t *reload);

/* Between ticks. Waits until it is ready, and frees it. Returns the settings that follow the engine's, as from
 * settings_merge, with their `maps`; or NULL. `why` gets the errors, or else any warnings, as lines, and the log gets
 * them too. */
settings_t *reload_end(reload_t *reload, built_maps_t *maps, char why[RELOAD_WHY_BYTES]);

/* Likewise, with no result. Takes NULL. */
void reload_abandon(reload_t *reload);

#endif
