/* Running at a target and swinging at it. */
#ifndef ZONEWORKER_RULES_CHASE_H
#define ZONEWORKER_RULES_CHASE_H

#include "zoneworker/tables/world.h"

static inline uint32_t speed_of(const world_t *world, const entity_t *entity)
{
    return entity->flags & HAS_OWN_SPEED ? entity_rare(world, entity)->speed : entity_template(world, entity)->speed;
}

/* One tick's walk toward `goal`, ending no nearer than `short_by`. */
void chase_step(world_t *world, const entity_t *npc, point_t goal, uint32_t short_by);

/* Returns when it will next move or swing, if its target stays put. */
tick_t chase_target(world_t *world, const entity_t *npc);

#endif
