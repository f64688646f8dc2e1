/* Coming into the world, changing, dying, returning and leaving. */
#ifndef ZONEWORKER_RULES_LIFE_H
#define ZONEWORKER_RULES_LIFE_H

#include "zoneworker/rules/command.h"

void life_spawn(world_t *world, const command_t *command);
command_rule_t life_move, life_update, life_kill, life_revive, life_despawn;

void life_die(world_t *world, const entity_t *entity, uint64_t killer);
void life_respawn(world_t *world, const entity_t *npc);

#endif
