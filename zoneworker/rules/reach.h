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

/* Walls aside. */
static inline bool is_in_reach(const zone_t *zone, const entity_t *entity, const view_t *other)
{
    return is_within(entity, other, entity_template(zone, entity)->reach);
}

/* For two in one instance, on its map. */
bool is_in_sight_on_map(const zone_t *zone, const entity_t *entity, const view_t *other);

static inline bool is_in_sight(const zone_t *zone, const entity_t *entity, const view_t *other)
{
    return !zone->terrains || is_in_sight_on_map(zone, entity, other);
}

/* From where it stands. */
static inline bool can_strike(const zone_t *zone, const entity_t *entity, const view_t *other)
{
    return is_in_reach(zone, entity, other) && is_in_sight(zone, entity, other);
}

/* Whether the other is near enough to be on its list. */
static inline bool is_in_range(const zone_t *zone, const entity_t *entity, const view_t *other)
{
    return is_within(entity, other, entity_template(zone, entity)->drop_distance);
}

/* Whether it could notice the other, or hear its call for help, from up to `radius` away. */
static inline bool can_sense(const zone_t *zone, const entity_t *npc, const view_t *other, uint32_t radius)
{
    return is_within(npc, other, radius) && is_in_sight(zone, npc, other);
}

static inline uint32_t speed_of(const zone_t *zone, const entity_t *entity)
{
    return entity->flags & HAS_OWN_SPEED ? RARE(zone, entity, speed) : entity_template(zone, entity)->speed;
}

/* What a slow and impatience make of a speed. chase_is_plain must know of all that counts here. */
static inline uint32_t paced(const zone_t *zone, const entity_t *npc, uint32_t speed)
{
    if (!npc->rare)
        return speed;
    uint64_t slow = RARE(zone, npc, slow_until) ? RARE(zone, npc, slow_factor) : MULT_ONE;
    uint64_t haste = npc->flags & IS_IMPATIENT ? entity_template(zone, npc)->impatient_speed : MULT_ONE;
    return (uint32_t)MIN(speed * slow / MULT_ONE * haste / MULT_ONE, POSITION_MAX);
}

static inline uint32_t wander_radius_of(const zone_t *zone, const entity_t *npc)
{
    uint32_t own = RARE(zone, npc, own_wander_radius);
    return own ? own - 1 : entity_template(zone, npc)->wander_radius;
}

/* NULL for none. */
const patrol_route_t *route_of(const zone_t *zone, const entity_t *npc);

/* An NPC that agro moves, with a wander_radius and no route. */
static inline bool wanders(const zone_t *zone, const entity_t *entity)
{
    return wander_radius_of(zone, entity) && !(entity->flags & IS_PLAYER) &&
           entity_template(zone, entity)->movement == MOVEMENT_BUILTIN && !route_of(zone, entity);
}

/* Where it stood when it was last idle; but a wanderer's stays put. */
static inline point_t home_of(const zone_t *zone, const entity_t *npc)
{
    bool is_stored =
        npc->state == STATE_COMBAT || npc->state == STATE_HOMING || (wanders(zone, npc) && !(npc->flags & HAS_ERRAND));
    return is_stored ? npc->home : npc->position;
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
    return cannot_move && !can_strike(zone, npc, other);
}

/* Whether it could go and fight the other without breaking its leash. */
bool can_get_to(const zone_t *zone, const entity_t *npc, slot_t slot);

/* The furthest from its home that it can get to anyone. */
uint32_t furthest_from_home(const zone_t *zone, const entity_t *npc);

/* Whether it can walk, within path_limit, to a place from which it could strike the other. True in open space. */
bool has_path_to(const zone_t *zone, const entity_t *npc, slot_t slot);

/* The map that it walks on; NULL in open space, and for one that flies. */
static inline const ground_t *ground_under(const zone_t *zone, const entity_t *npc)
{
    return zone->terrains && !entity_template(zone, npc)->flies ? terrain_of(zone, npc->instance).ground : NULL;
}

/* Where it stands; or if it is off the ground, the nearest point of that within path_limit. */
footing_t footing_of(const zone_t *zone, const ground_t *ground, const entity_t *npc);

/* Where to walk in order to strike someone. */
typedef struct {
    footing_t goal; /* no footing if there is no such place on the NPC's island */
    uint32_t short_by;
    slot_t prey; /* 0 on a walk to a place */
} approach_t;

approach_t approach_to(const zone_t *zone, const ground_t *ground, const entity_t *npc, footing_t from, slot_t slot);

/* The path to its goal, or a shorter one to where it can strike across water or a gap. NULL if neither is within
 * `limit`. */
const path_t *approach_path(const zone_t *zone, const ground_t *ground, const entity_t *npc, footing_t from,
                            approach_t approach, uint64_t limit);

static inline uint64_t chase_limit_of(const template_t *template)
{
    return (uint64_t) template->path_limit + template->reach;
}

#endif
