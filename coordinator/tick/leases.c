#include "coordinator/tick/leases.h"

#include <string.h>

static size_t place_of_name(const leases_t *leases, const char *name)
{
    size_t low = 0;
    for (size_t high = leases->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(leases->at[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void leases_apply(leases_t *leases, const lease_t *changes, size_t count)
{
    for (const lease_t *change = changes; count > 0; change++, count--) {
        size_t place = place_of_name(leases, change->name);
        if (place < leases->count && strcmp(leases->at[place].name, change->name) == 0)
            memmove(leases->at + place, leases->at + place + 1, (--leases->count - place) * sizeof *change);
        if (!change->duration_us)
            continue;
        VEC_RESERVE(leases, leases->count + 1);
        memmove(leases->at + place + 1, leases->at + place, (leases->count++ - place) * sizeof *change);
        leases->at[place] = *change;
    }
}
