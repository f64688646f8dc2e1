/* Placing the cuts so that each zone gets an equal share of some weighted samples. */
#ifndef COORDINATOR_ENGINE_PARTITION_H
#define COORDINATOR_ENGINE_PARTITION_H

#include "common/shm/cuts.h"

typedef struct {
    place_t place;
    double weight;
} sample_t;

/* Keeps each cut's axis unless another is clearly better, so that few entities have to move. Reorders the samples. */
void partition(cuts_t *cuts, sample_t *samples, size_t count);

/* The weight in the heaviest zone. */
double partition_heaviest(const cuts_t *cuts, const sample_t *samples, size_t count);

#endif
