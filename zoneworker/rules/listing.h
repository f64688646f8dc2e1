/* The two lists: who may be listed, and how both sides stay in step. */
#ifndef ZONEWORKER_RULES_LISTING_H
#define ZONEWORKER_RULES_LISTING_H

#include "zoneworker/tables/geometry.h"
#include "zoneworker/tables/lists.h"

#define NOT_LISTED UINT32_MAX

static inline uint64_t distance_squared_to(const entity_t *entity, const view_t *other)
{
    return entity->instance == other->instance ? distance_squared(entity->position, other->position) : FAR_AWAY;
}

static inline bool is_within(const entity_t *entity, const view_t *other, uint32_t radius)
{
    return distance_squared_to(entity, other) <= squared(radius);
}

static inline bool is_available(unsigned flags, unsigned state)
{
    return (flags & (IS_PRESENT | IS_IN_SANCTUARY)) == IS_PRESENT && (state == STATE_IDLE || state == STATE_COMBAT);
}

static inline bool can_list(const world_t *world, const entity_t *entity, slot_t slot)
{
    const view_t *other = &world->views[slot];
    return slot != entity->slot && is_available(entity->flags, entity->state) &&
           is_available(other->flags, other->state) &&
           is_within(entity, other, entity_template(world, entity)->drop_distance);
}

/* The owner of the entity in `slot`, or 0. */
static inline slot_t owner_of(const world_t *world, slot_t slot)
{
    return view_still(world->views, world->views[slot].owner, world->views[slot].referred_at);
}

/* Lists the other for `gain`, which may be negative, and its owner too. Returns its index, or NOT_LISTED. */
uint32_t listing_add(world_t *world, const entity_t *entity, slot_t slot, reason_t reason, threat_t gain);

/* The last entry takes the place of the one dropped. */
void listing_drop(world_t *world, const entity_t *entity, uint32_t index, reason_t reason);

/* The entity is dropped from every list, and its own is emptied. */
void listing_leave_all(world_t *world, const entity_t *entity, reason_t reason);

void listing_accept_hater(world_t *world, const entity_t *entity, slot_t hater);
void listing_obey_drop(world_t *world, const entity_t *entity, slot_t slot, reason_t reason);

/* An NPC starts fighting with its first entry, or when it is turned round on its way home. */
void listing_start_fight(world_t *world, const entity_t *npc, reason_t reason);

#endif
