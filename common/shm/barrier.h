/* A barrier between processes: a shared counter and a futex. Whatever one party wrote before it, all can read after it.
 * If a party dies the others wait for ever; the coordinator then ends them all and zeroes the barrier. */
#ifndef COMMON_SHM_BARRIER_H
#define COMMON_SHM_BARRIER_H

#include <stdatomic.h>
#include <stdint.h>

typedef struct {
    _Alignas(64) _Atomic uint32_t arrived;
    _Atomic uint32_t generation, sleepers;
} barrier_t;

/* Looks `spins` times before it sleeps. */
void barrier_wait(barrier_t *barrier, unsigned parties, unsigned spins);

#endif
