/* Finding those of this zone whom a call reaches, during a round of messages. They come in no order, and the answer
 * is good until the next of these calls. */
#ifndef ZONEWORKER_INDEX_NEARBY_H
#define ZONEWORKER_INDEX_NEARBY_H

#include "zoneworker/state/zone.h"

/* Both find idle NPCs in the caller's instance who have the enemy within their range: those of the caller's faction
 * within `radius` of it, or those of the pack. */
const entities_t *nearby_helpers(zone_t *zone, const view_t *caller, uint32_t radius, const view_t *enemy);
const entities_t *nearby_idle_of_pack(zone_t *zone, const view_t *caller, uint64_t pack, const view_t *enemy);

const entities_t *nearby_fighters_of_pack(zone_t *zone, const view_t *caller, uint64_t pack);

/* For an NPC that exists and is given a pack, so that the two above can find it. */
void nearby_note_pack(zone_t *zone, const entity_t *npc);

/* Only in Think: all of a faction, players too, whose views show them alive and within `radius` of the caller. */
const entities_t *nearby_living(zone_t *zone, const view_t *caller, unsigned faction, uint32_t radius);

/* The wanderers that were waiting for a player at the last tick's end, within wake_radius of this one. */
const entities_t *nearby_sleepers(zone_t *zone, const view_t *player);

#endif
