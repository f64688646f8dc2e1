/* Tells which rows of a new spawn table are which rows of the old one, whatever their order. docs/operating.md has the
 * rule. */
#ifndef COORDINATOR_SPAWN_MATCH_H
#define COORDINATOR_SPAWN_MATCH_H

#include "coordinator/world/spawn_rows.h"

#define NO_PARTNER UINT32_MAX

/* Returns, for each new row, the place of its old one or NO_PARTNER. Free it. The two share one list of names. */
uint32_t *spawn_match(const spawn_rows_t *old, const spawn_rows_t *new);

/* In all but the id. */
bool spawn_is_same(const spawn_t *a, const spawn_t *b);

#endif
