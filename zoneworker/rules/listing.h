/* The two lists: who may be listed, and how both sides stay in step. */
#ifndef ZONEWORKER_RULES_LISTING_H
#define ZONEWORKER_RULES_LISTING_H

#include "zoneworker/rules/reach.h"

static inline bool is_available(unsigned flags, unsigned state)
{
    return (flags & (IS_PRESENT | IS_IN_SANCTUARY)) == IS_PRESENT && (state == STATE_IDLE || state == STATE_COMBAT);
}

static inline bool can_list(const zone_t *zone, const entity_t *entity, slot_t slot)
{
    const view_t *other = &zone->views[slot];
    return slot != entity->slot && is_available(entity->flags, entity->state) &&
           is_available(other->flags, other->state) && is_in_range(zone, entity, other);
}

/* Lists the other for `gain`, which may be negative, and its owner too. Returns its index, or NOT_LISTED. */
uint32_t listing_add(zone_t *zone, const entity_t *entity, slot_t slot, reason_t reason, threat_t gain);
/* The same, copied into the two rules that call it all the time. */
uint32_t listing_add_inline(zone_t *zone, const entity_t *entity, slot_t slot, reason_t reason, threat_t gain);

/* The last entry takes the place of the one dropped. */
void listing_drop(zone_t *zone, const entity_t *entity, uint32_t index, reason_t reason);

/* The entity is dropped from every list, and its own is emptied. */
void listing_leave_all(zone_t *zone, const entity_t *entity, reason_t reason);

/* An NPC starts fighting with its first entry, or when it is turned round on its way home. */
void listing_start_fight(zone_t *zone, const entity_t *npc, reason_t reason);

#endif
