/* Finding the NPCs of this zone whom a call reaches. They come in no order and perhaps with repeats, and the answer is
 * good until the next of these calls. */
#ifndef ZONEWORKER_INDEX_NEARBY_H
#define ZONEWORKER_INDEX_NEARBY_H

#include "zoneworker/state/zone.h"

/* With some that are further away, or in another instance. */
const entities_t *nearby_idle(zone_t *zone, const view_t *centre, uint32_t radius);
const entities_t *nearby_pack(zone_t *zone, uint64_t instance, uint64_t pack);

/* The wanderers that were waiting for a player at the last tick's end, within wake_radius of this one. */
const entities_t *nearby_sleepers(zone_t *zone, const view_t *player);

#endif
