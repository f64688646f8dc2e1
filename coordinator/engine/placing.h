/* Gives each of a transaction's newborn its zone. */
#ifndef COORDINATOR_ENGINE_PLACING_H
#define COORDINATOR_ENGINE_PLACING_H

#include "coordinator/engine/population.h"

/* By the cuts as they are now. */
void place_births(population_t *population);

/* Before that, in a tick: deals their slots out again, so that those of one zone lie together. A zone then finds the
 * views and all else that goes by slot in few cache lines and pages. */
void place_slots_by_zone(population_t *population);

#endif
