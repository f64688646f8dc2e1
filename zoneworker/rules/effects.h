/* What lasts for a time on one entity: sanctuary, immunity, control, fade, redirect and combat cooldowns. */
#ifndef ZONEWORKER_RULES_EFFECTS_H
#define ZONEWORKER_RULES_EFFECTS_H

#include "zoneworker/rules/command.h"

command_rule_t effects_sanctuary, effects_immune, effects_control, effects_fade, effects_redirect, effects_cooldown;

/* While it is held, an entity neither decays nor forgets. */
static inline bool is_held(const entity_t *entity)
{
    return entity->flags & (IS_CONTROLLED | IS_IMMUNE);
}

/* An `until` of 0 ends it. */
void effects_set_control(world_t *world, const entity_t *entity, control_t control, tick_t until);

/* With `owner` 0, it has none. */
void effects_set_owner(world_t *world, const entity_t *entity, slot_t owner, uint64_t owner_id);

/* Nothing from a fight outlives a death or a reset. Sanctuary and cooldowns are not from the fight. */
void effects_end_with_fight(world_t *world, const entity_t *entity);

void effects_expire(world_t *world, const entity_t *entity);
tick_t effects_next_expiry(const world_t *world, const entity_t *entity);

/* Call it when the combat flag has just changed. */
void effects_turn_cooldowns(world_t *world, const entity_t *entity);

#endif
