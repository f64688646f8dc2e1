/* The latest starts of the cluster in which a world ran a tick. Two copies of a data folder share those from before
 * the copy, and no later one. */
#ifndef COORDINATOR_TICK_STARTS_H
#define COORDINATOR_TICK_STARTS_H

#include "common/base/units.h"

#include <stddef.h>

enum { STARTS_MAX = 256 };

typedef struct {
    uint64_t id; /* random, and never 0 */
    tick_t first_tick;
} start_t;

/* Oldest first. A zeroed one is empty. */
typedef struct {
    start_t at[STARTS_MAX];
    size_t count;
} starts_t;

/* One too many pushes out the oldest. An id of 0 changes nothing. */
void starts_add(starts_t *starts, start_t start);

/* The id of the latest, or 0. */
uint64_t starts_latest(const starts_t *starts);

/* Its place in `at`, or `count` if it is not there. */
size_t starts_find(const starts_t *starts, uint64_t id);

#endif
