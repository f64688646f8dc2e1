/* Space, as the rules ask about it: how far apart two entities are, whom one can strike, and where an NPC can get to.
 * No other rule compares positions. */
#ifndef ZONEWORKER_RULES_REACH_H
#define ZONEWORKER_RULES_REACH_H

#include "common/base/geometry.h"
#include "zoneworker/rules/zone.h"

/* FAR_AWAY for one in another instance. */
static inline uint64_t distance_squared_to(const entity_t *entity, const view_t *other)
{
    return entity->instance == other->instance ? distance_squared(entity->position, other->position) : FAR_AWAY;
}

static inline bool is_within(const entity_t *entity, const view_t *other, uint32_t radius)
{
    return distance_squared_to(entity, other) <= squared(radius);
}

/* Whether it could strike the other from where it stands. */
static inline bool is_in_reach(const zone_t *zone, const entity_t *entity, const view_t *other)
{
    return is_within(entity, other, entity_template(zone, entity)->reach);
}

/* Whether the other is near enough to be on its list. */
static inline bool is_in_range(const zone_t *zone, const entity_t *entity, const view_t *other)
{
    return is_within(entity, other, entity_template(zone, entity)->drop_distance);
}

/* Whether it could notice the other, or hear its call for help, from up to `radius` away. */
static inline bool can_sense(const entity_t *npc, const view_t *other, uint32_t radius)
{
    return is_within(npc, other, radius);
}

static inline uint32_t speed_of(const zone_t *zone, const entity_t *entity)
{
    return entity->flags & HAS_OWN_SPEED ? RARE(zone, entity, speed) : entity_template(zone, entity)->speed;
}

/* Where it stood when it was last idle. */
static inline point_t home_of(const entity_t *npc)
{
    return npc->state == STATE_COMBAT || npc->state == STATE_HOMING ? npc->home : npc->position;
}

/* For an NPC that is fighting or homing. */
static inline bool is_near_home(const entity_t *npc, uint32_t radius)
{
    return within(npc->position, npc->home, radius);
}

/* Whether it could never strike the other, as they both stand. */
static inline bool cannot_close_in(const zone_t *zone, const entity_t *npc, const view_t *other)
{
    const template_t *template = entity_template(zone, npc);
    bool cannot_move = !template->player && template->movement == MOVEMENT_BUILTIN && !speed_of(zone, npc);
    return cannot_move && !is_in_reach(zone, npc, other);
}

/* Whether it could go and fight the other without breaking its leash. */
bool can_get_to(const zone_t *zone, const entity_t *npc, slot_t slot);

/* The furthest from its home that it can get to anyone. */
uint32_t furthest_from_home(const zone_t *zone, const entity_t *npc);

/* One tick's walk toward `goal`, ending no nearer than `short_by`. */
void walk_toward(zone_t *zone, const entity_t *npc, point_t goal, uint32_t short_by);

#endif
