/* The event `leg`, by which a game can draw walking NPCs without hearing of every step. The NPC keeps the last leg
 * that it sent, works out where that puts it, and sends another when that is too far from the truth. */
#ifndef ZONEWORKER_RULES_LEGS_H
#define ZONEWORKER_RULES_LEGS_H

#include "zoneworker/rules/zone.h"

/* Call these two only while the event is wanted. In this tick the NPC has walked from `was_at`, and now heads for
 * `aim`. */
void legs_follow(zone_t *zone, const entity_t *npc, point_t was_at, point_t aim, uint32_t speed);
void legs_note_jump(zone_t *zone, const entity_t *npc);

/* It has not moved in this tick. */
void legs_end(zone_t *zone, const entity_t *npc);

static inline bool legs_is_under_way(const zone_t *zone, const entity_t *npc)
{
    return RARE(zone, npc, leg_pace);
}

#endif
