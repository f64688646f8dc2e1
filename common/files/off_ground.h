/* Warnings about spawns and route points that are not on their map's floor. */
#ifndef COMMON_FILES_OFF_GROUND_H
#define COMMON_FILES_OFF_GROUND_H

#include "common/files/draft.h"
#include "common/files/loaded_world.h"

typedef struct {
    const draft_t *draft;
    const worldfile_t *world;
    struct route_use *uses; /* by route, numbered as in a template */
} off_ground_t;

/* Every map of the world must have its ground. */
off_ground_t off_ground_begin(const draft_t *draft, const worldfile_t *world);

/* For each row of each table. `map` is the number of the one that it stands on, or NAME_UNKNOWN in open space. */
void off_ground_check_spawn(off_ground_t *check, const spawn_t *spawn, file_line_t where, int map);

/* Checks the routes, now that it is known where they are walked, and frees what the check holds. */
void off_ground_end(off_ground_t *check);

#endif
