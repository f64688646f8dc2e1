/* The map of an instance, and quick ways to ask it the same things again. They remember only what would be worked out
 * the same. */
#ifndef ZONEWORKER_INDEX_TERRAIN_H
#define ZONEWORKER_INDEX_TERRAIN_H

#include "common/ground/path.h"
#include "zoneworker/state/zone.h"

typedef struct {
    const ground_t *ground; /* NULL in open space */
    const map_t *map;
} terrain_t;

terrain_t terrain_look_up(const zone_t *zone, uint64_t instance);

static inline terrain_t terrain_of(const zone_t *zone, uint64_t instance)
{
    return zone->terrains ? terrain_look_up(zone, instance) : (terrain_t){0};
}

/* footing_under for where the entity in `slot` stands, and footing_meant for where it is going. */
footing_t terrain_footing(const zone_t *zone, const ground_t *ground, slot_t slot, point_t position);
footing_t terrain_goal(const zone_t *zone, const ground_t *ground, slot_t slot, point_t goal);

/* NULL if path_find finds none. It is good until the next call. */
const path_t *terrain_path(const zone_t *zone, const ground_t *ground, footing_t from, footing_t to, uint64_t limit);

#endif
