/* Where a transaction's newborn go, by the cuts as they are now: to which slots, and to which zones. */
#ifndef COORDINATOR_ENGINE_PLACING_H
#define COORDINATOR_ENGINE_PLACING_H

#include "coordinator/engine/population.h"

/* For a tick's input: deals the births' slots out again, so that those of one zone lie together. A zone then finds the
 * views, and all else that goes by slot, in few cache lines and pages. */
void place_slots_by_zone(population_t *population);

/* Once the slots are final. */
void place_births(population_t *population);

#endif
