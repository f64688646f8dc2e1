/* The client names that hold a lease, as the world remembers them. Who is away, and since when, is not kept. */
#ifndef COORDINATOR_TICK_LEASES_H
#define COORDINATOR_TICK_LEASES_H

#include "common/base/vec.h"
#include "common/model/vocabulary.h"

typedef struct {
    char name[CLIENT_NAME_BYTES];
    int64_t duration_us; /* as a change, 0 ends it */
} lease_t;

typedef VEC(lease_t) leases_t;

/* Applies the changes to a list that is in order of name. */
void leases_apply(leases_t *leases, const lease_t *changes, size_t count);

#endif
