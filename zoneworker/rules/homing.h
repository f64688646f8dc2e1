/* The leash: when an NPC gives up, and its way home. */
#ifndef ZONEWORKER_RULES_HOMING_H
#define ZONEWORKER_RULES_HOMING_H

#include "zoneworker/rules/zone.h"

void homing_turn(zone_t *zone, const entity_t *npc, reason_t reason);

/* Turns a fighting NPC home if it has strayed too far, or has been unable to reach anyone for too long. Returns whether
 * it fights on. `suppressed` says that even its best entry is. */
bool homing_check(zone_t *zone, const entity_t *npc, bool suppressed);

/* The longest way home that an NPC takes, if it goes `travel` in a tick. */
static inline uint64_t homing_path_limit(const template_t *template, int64_t travel)
{
    return MAX(template->path_limit, (uint64_t)travel * MIN(template->homing_timeout, 100000U));
}

/* One tick of the way. Returns false if it has no path. */
bool homing_walk(zone_t *zone, const entity_t *npc);
void homing_put_home(zone_t *zone, const entity_t *npc);

#endif
