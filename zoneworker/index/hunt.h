/* The search for prey, over all zones. Every worker calls hunt_prepare, waits at a barrier, and then searches. */
#ifndef ZONEWORKER_TABLES_HUNT_H
#define ZONEWORKER_TABLES_HUNT_H

#include "zoneworker/tables/world.h"

/* Whether anything has changed that the next search must look at. */
bool hunt_is_pending(const world_t *world);

/* Updates this zone's prey, and publishes where any have changed. */
void hunt_prepare(world_t *world);

/* The hunters that may find someone, in an order that lets neighbours share one search. Each is calm afterwards,
 * unless hunt_again is called for it. */
void hunt_restless(world_t *world, rows_t *rows);
void hunt_again(world_t *world, const entity_t *hunter);

typedef bool hunt_filter_t(const world_t *world, const entity_t *hunter, slot_t prey);

/* Both look among those of a hostile faction who are within sight and pass the filter. The nearest is, of equals, the
 * one with the lowest id; 0 if there is none. All of them come by rising id. */
slot_t hunt_nearest(world_t *world, const entity_t *hunter, hunt_filter_t *filter);
const slots_t *hunt_all(world_t *world, const entity_t *hunter, hunt_filter_t *filter);

#endif
