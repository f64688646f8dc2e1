/* Release 1.0.0 kept no record of a world's spawn table. This makes one, from a table that the world still fits. */
#ifndef COORDINATOR_SPAWN_ADOPTION_H
#define COORDINATOR_SPAWN_ADOPTION_H

#include "coordinator/spawn_patch.h"

#include <stdio.h>

/* Between ticks, for a patch that lacks a record: ties each row to the NPC that it spawned, or to none, and says so.
 * False, having said why, if the world was evidently filled from another table. */
bool spawn_adoption_tie(FILE *out, spawn_patch_t *patch, const engine_t *engine);

#endif
