/* The audience: what clients want beyond the default events, which is events on request and areas. The journal carries
 * its changes, so that a standby makes the same events, and every client can resume there without a gap. */
#ifndef COORDINATOR_CLIENTS_AUDIENCE_H
#define COORDINATOR_CLIENTS_AUDIENCE_H

#include "coordinator/clients/watched_areas.h"

typedef struct {
    uint64_t serial;
    Agro__Area message; /* it owns the instances */
} told_area_t;

/* What the journal has been told. A zeroed one is empty. */
typedef struct {
    uint64_t kinds, version;
    VEC(told_area_t) areas; /* by rising serial */
    VEC(uint8_t) packed;
} audience_t;

void audience_free(audience_t *told);

/* After watched_areas_list: the packed change, or no bytes if there is none. With `whole` it stands by itself. Valid
 * until the next call. */
frame_t audience_pack(audience_t *told, uint64_t kinds, const watched_areas_t *areas, bool whole);

/* For a standby, before `tick`: applies a packed change. It is the one holder of each area. */
void audience_apply(frame_t packed, uint64_t *kinds, watched_areas_t *areas, tick_t tick);

#endif
