/* One hunter's search for prey, over all zones. It works only in the part of Think in which NPCs notice. */
#ifndef ZONEWORKER_INDEX_HUNT_H
#define ZONEWORKER_INDEX_HUNT_H

#include "zoneworker/state/zone.h"

typedef bool hunt_filter_t(const zone_t *zone, const entity_t *hunter, slot_t prey);

/* Both look among those of a hostile faction who are within sight and pass the filter. The nearest is, of equals, the
 * one with the lowest id; 0 if there is none. All of them come by rising id, in the zone's scratch. */
slot_t hunt_nearest(zone_t *zone, const entity_t *hunter, hunt_filter_t *filter);
const slots_t *hunt_all(zone_t *zone, const entity_t *hunter, hunt_filter_t *filter);

/* It will look at the next chance, even if nothing changes meanwhile. */
void hunt_again(zone_t *zone, const entity_t *hunter);

#endif
