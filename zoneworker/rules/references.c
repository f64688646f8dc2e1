#include "zoneworker/rules/references.h"

/* Views still show one that a spawn replaces in this tick, but its id already names its successor. */
static bool has_left(const zone_t *zone, slot_t slot, uint64_t id, tick_t referred_at)
{
    return !still_there(zone, slot, referred_at) || holder_of(zone, id) != slot;
}

static void put_owner(zone_t *zone, const entity_t *entity, slot_t owner, uint64_t id)
{
    SET_RARE(zone, entity, owner, owner);
    SET_RARE(zone, entity, owner_id, owner ? id : 0);
}

static void put_recipient(zone_t *zone, const entity_t *entity, slot_t recipient, uint64_t id)
{
    SET_RARE(zone, entity, redirect, recipient);
    SET_RARE(zone, entity, redirect_id, recipient ? id : 0);
}

/* The two share one date, so any that has left must be forgotten before the date is moved on. */
static void forget_those_who_left(zone_t *zone, const entity_t *entity)
{
    tick_t referred_at = RARE(zone, entity, referred_at);
    if (referred_at == zone->now)
        return;
    if (has_left(zone, RARE(zone, entity, owner), RARE(zone, entity, owner_id), referred_at))
        put_owner(zone, entity, 0, 0);
    if (has_left(zone, RARE(zone, entity, redirect), RARE(zone, entity, redirect_id), referred_at))
        put_recipient(zone, entity, 0, 0);
}

void references_set_owner(zone_t *zone, const entity_t *entity, slot_t owner, uint64_t id)
{
    forget_those_who_left(zone, entity);
    put_owner(zone, entity, owner, id);
    SET_RARE(zone, entity, referred_at, owner || RARE(zone, entity, redirect) ? zone->now : 0);
}

void references_set_recipient(zone_t *zone, const entity_t *entity, slot_t recipient, uint64_t id)
{
    if (recipient)
        forget_those_who_left(zone, entity);
    put_recipient(zone, entity, recipient, id);
    if (recipient || !RARE(zone, entity, owner_id))
        SET_RARE(zone, entity, referred_at, recipient ? zone->now : 0);
}
