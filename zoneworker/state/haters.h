/* How an entity's hated-by list is stored. No rule lives here. The list's order follows from what has happened to it,
 * and so is the same in any zone: a newcomer goes last, and the last takes the place of one that is removed. */
#ifndef ZONEWORKER_STATE_HATERS_H
#define ZONEWORKER_STATE_HATERS_H

#include "zoneworker/state/zone.h"

const slot_t *haters_of(const zone_t *zone, const entity_t *entity);
void haters_add(zone_t *zone, const entity_t *entity, slot_t slot);
void haters_remove(zone_t *zone, const entity_t *entity, slot_t slot); /* if it is there */

/* Empties its hated-by list, and keeps the reason until the stage ends. */
void haters_leave(zone_t *zone, const entity_t *entity, reason_t reason);
/* That reason, or REASON_NONE. */
reason_t haters_left_for(const zone_t *zone, const entity_t *entity);

#endif
