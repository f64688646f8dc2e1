/* Ids for worlds and clusters. */
#ifndef COORDINATOR_STORE_RANDOM_ID_H
#define COORDINATOR_STORE_RANDOM_ID_H

#include "common/base/clock.h"
#include "common/base/random.h"
#include "common/base/units.h"

#include <sys/random.h>
#include <unistd.h>

/* Never 0. It does not wait for a kernel that has only just booted. */
static inline uint64_t random_id(void)
{
    uint64_t id = 0;
    if (getrandom(&id, sizeof id, GRND_NONBLOCK) != sizeof id)
        id = random_mix((uint64_t)clock_read_ns(CLOCK_REALTIME)) ^ (uint64_t)getpid();
    return MAX(id, 1);
}

#endif
