/* The leash: when an NPC gives up, and its way home. */
#ifndef ZONEWORKER_RULES_HOMING_H
#define ZONEWORKER_RULES_HOMING_H

#include "zoneworker/rules/command.h"

/* Where it stood when it was last idle. */
static inline point_t home_of(const entity_t *npc)
{
    return npc->state == STATE_COMBAT || npc->state == STATE_HOMING ? npc->home : npc->position;
}

bool can_get_to(const world_t *world, const entity_t *npc, slot_t slot);

command_rule_t homing_evade;
void homing_follow_pack(world_t *world, const message_t *order);

/* Turns a fighting NPC home if it has strayed too far, or has been unable to reach anyone for too long. Returns whether
 * it fights on. `suppressed` says that even its best entry is. */
bool homing_check(world_t *world, const entity_t *npc, bool suppressed);

/* One tick of the way. */
void homing_walk(world_t *world, const entity_t *npc);
void homing_put_home(world_t *world, const entity_t *npc);

#endif
