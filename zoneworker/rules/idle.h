/* What an NPC does while nobody fights it: patrols and wandering. */
#ifndef ZONEWORKER_RULES_IDLE_H
#define ZONEWORKER_RULES_IDLE_H

#include "zoneworker/rules/reach.h"

static inline bool idle_has_a_life(const zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    bool may_roam = npc->rare || template->route || template->wander_radius;
    return (npc->flags & HAS_ERRAND || (may_roam && (route_of(zone, npc) || wander_radius_of(zone, npc)))) &&
           template->movement == MOVEMENT_BUILTIN;
}

/* For an idle NPC that has such a life. Returns when it must think again. */
tick_t idle_live(zone_t *zone, const entity_t *npc);

/* Where it is walking to. False if it is not. */
bool idle_goal(const zone_t *zone, const entity_t *npc, point_t *goal);

/* Once a second, a player wakes the wanderers around it. Returns when it next will. */
tick_t idle_wake_wanderers(zone_t *zone, const entity_t *player);

/* The game has moved it, or it has come back to life: a wanderer's home is now where it stands. */
void idle_settle(zone_t *zone, const entity_t *npc);

#endif
