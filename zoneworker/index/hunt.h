/* One hunter's search for prey, over all zones. It works only in the part of Think in which NPCs notice. */
#ifndef ZONEWORKER_INDEX_HUNT_H
#define ZONEWORKER_INDEX_HUNT_H

#include "zoneworker/state/zone.h"

/* How far a hunter sees, which falls as the prey's level rises. */
typedef struct {
    int64_t at_level_0;
    uint32_t per_level, least, most;
} sight_t;

static inline uint32_t sight_radius(const sight_t *sight, unsigned level)
{
    int64_t radius = MAX(sight->at_level_0 - (int64_t)sight->per_level * level, sight->least);
    return (uint32_t)MIN(radius, sight->most);
}

/* A search pays for each one that its filter turns down, so that should be rare. */
typedef bool hunt_filter_t(const zone_t *zone, const entity_t *hunter, slot_t prey);

/* Both look among those of a hostile faction who are within sight and pass the filter. Nobody sees one that is dead,
 * homing, hidden or in sanctuary. The nearest is, of equals, the one with the lowest id; 0 if there is none. All of
 * them come by rising id, in the zone's scratch. */
slot_t hunt_nearest(zone_t *zone, const entity_t *hunter, sight_t sight, hunt_filter_t *filter);
const slots_t *hunt_all(zone_t *zone, const entity_t *hunter, sight_t sight, hunt_filter_t *filter);

/* It will look at the next chance, even if nothing changes meanwhile. */
void hunt_again(zone_t *zone, const entity_t *hunter);

#endif
