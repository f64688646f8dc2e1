/* Rereads a running world's file, builds its changed maps, copies them to the data folder, and compares its spawn
 * table with the world's. */
#ifndef COORDINATOR_RELOAD_H
#define COORDINATOR_RELOAD_H

#include "coordinator/spawn_patch.h"
#include "coordinator/world/world.h"

enum { RELOAD_WHY_BYTES = 4096 };

typedef struct reload reload_t;

/* A plain one does not depend on the spawn table, and only looks whether it differs. */
typedef enum { RELOAD_PLAIN, RELOAD_SPAWNS, RELOAD_DRY_RUN } reload_kind_t;

/* With `in_background` a thread does the slow part, and ticks may run meanwhile. There can be one at a time, and the
 * arguments must outlast it. */
reload_t *reload_begin(const worldfile_request_t *source, reload_kind_t kind, const world_t *world, store_t *store,
                       bool in_background);

bool reload_is_ready(const reload_t *reload);

/* The caller frees the first three. */
typedef struct {
    settings_t *merged; /* those that follow the engine's, as from settings_merge; NULL after an error */
    built_maps_t maps;  /* theirs; none in a dry run */
    spawn_patch_t patch;
    bool has_bad_table;         /* in a plain one, and so the patch is empty */
    char why[RELOAD_WHY_BYTES]; /* the errors, or else any warnings, as lines; the log gets them too */
} reloaded_t;

/* Between ticks. Waits until it is ready, and frees it. */
void reload_end(reload_t *reload, reloaded_t *result);

/* Likewise, with no result. Takes NULL. */
void reload_abandon(reload_t *reload);

#endif
