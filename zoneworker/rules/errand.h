/* The command `goto`, and the walk that it starts. */
#ifndef ZONEWORKER_RULES_ERRAND_H
#define ZONEWORKER_RULES_ERRAND_H

#include "zoneworker/rules/zone.h"

static inline point_t errand_place(const zone_t *zone, const entity_t *npc)
{
    return (point_t){RARE(zone, npc, errand_x), RARE(zone, npc, errand_y), RARE(zone, npc, errand_z)};
}

void errand_set_place(zone_t *zone, const entity_t *npc, point_t place);

/* One tick of the way, for an NPC with HAS_ERRAND that can move. */
void errand_walk(zone_t *zone, const entity_t *npc);

#endif
