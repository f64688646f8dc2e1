/* When to move the cuts: by where entities are while the world fills, and then by measured load. No result depends on
 * any of this, so it may use the clock and floating point. */
#ifndef COORDINATOR_ENGINE_BALANCE_H
#define COORDINATOR_ENGINE_BALANCE_H

#include "common/base/random.h"
#include "coordinator/engine/partition.h"
#include "coordinator/engine/population.h"

typedef struct {
    const population_t *population;
    bool shuffle;
    random_t random;
    uint32_t population_at_cut;
    unsigned ticks;   /* that the workers have run, in this window or since the last shuffle */
    double excess_ns; /* of the busiest zone over the mean in the last window, if that was uneven */
    bool filling;
    uint64_t busy_ns[WORKERS_MAX];
    VEC(sample_t) samples;
} balance_t;

/* Cuts the world, births included, into that many zones of equal population. */
void balance_recut(balance_t *balance, unsigned zones);

/* Around each tick that the workers run. The first comes before its births are placed. */
void balance_before_tick(balance_t *balance);
void balance_after_tick(balance_t *balance);

#endif
