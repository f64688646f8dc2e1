#include "zoneworker/rules/listing.h"

#include "common/base/inline.h"
#include "zoneworker/rules/casts.h"
#include "zoneworker/rules/credit.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/rules.h"

static bool is_by_an_act(reason_t reason)
{
    return reason == REASON_DAMAGE || reason == REASON_HEAL || reason == REASON_ASSIST || reason == REASON_THREAT ||
           reason == REASON_TAUNT || reason == REASON_FIXATE;
}

static bool is_unprovoked(reason_t reason)
{
    return reason == REASON_NOTICE || reason == REASON_HELP || reason == REASON_PACK || reason == REASON_PULSE;
}

void listing_start_fight(zone_t *zone, const entity_t *npc, reason_t reason)
{
    entity_t *edited = entity_edit(zone, npc);
    edited->home = home_of(zone, npc);
    edited->until = 0;
    entity_set_state(zone, npc, STATE_COMBAT);
    entity_set_flags(zone, npc, HAS_ERRAND, false);
    entity_set_flags(zone, npc, WAS_CALLED, reason == REASON_HELP || reason == REASON_PACK);
}

static void remove_entry(zone_t *zone, const entity_t *entity, uint32_t index, reason_t reason)
{
    slot_t slot = hates_of(zone, entity).slots[index];
    send_event(zone, (event_t){EVENT_DROPPED, reason, .id = entity->id, .other = zone->views[slot].id});
    /* Without a list it would not think, and so could not watch its cast. */
    if (entity->flags & IS_CASTING &&
        (entity->hate_count == 1 || RARE(zone, entity, cast_pick) == zone->views[slot].id))
        casts_interrupt(zone, entity, REASON_LOST);
    credit_keep(zone, entity, index);
    if (entity->target == slot)
        entity_edit(zone, entity)->target = 0;
    hates_remove(zone, entity, index);
    entity_set_flags(zone, entity, HAS_CHANGED_LIST, entity->hate_count > 0);
}

void listing_drop(zone_t *zone, const entity_t *entity, uint32_t index, reason_t reason)
{
    send_to(zone, entity, hates_of(zone, entity).slots[index], (message_t){.kind = MESSAGE_UNLINK});
    remove_entry(zone, entity, index, reason);
}

/* A full list makes room only for an act's source, and never at its target's expense. */
__attribute__((noinline)) static uint32_t add_entry(zone_t *zone, const entity_t *entity, slot_t slot, reason_t reason)
{
    if (entity->hate_count >= entity_template(zone, entity)->list_limit) {
        if (!is_by_an_act(reason))
            return NOT_LISTED;
        listing_drop(zone, entity, ranks_last_but_target(zone, entity), REASON_EVICTED);
    }
    if (entity_is_idle_npc(entity))
        listing_start_fight(zone, entity, reason);
    if (!entity->hate_count)
        entity_edit(zone, entity)->since = zone->now;
    bool only_as_owner = reason == REASON_OWNER && zone->settings->corrected.pets_come_before_owners;
    *hates_add(zone, entity, slot) =
        (entry_t){.only_as_owner = only_as_owner, .added = zone->now, .renewed = zone->now};
    entity_set_flags(zone, entity, HAS_CHANGED_LIST, true);
    send_to(zone, entity, slot, (message_t){.kind = MESSAGE_LINK});
    send_event(zone, (event_t){EVENT_LISTED, reason, .id = entity->id, .other = zone->views[slot].id});
    return entity->hate_count - 1U;
}

STATIC_ALWAYS_INLINE uint32_t list_one(zone_t *zone, const entity_t *entity, slot_t slot, reason_t reason,
                                       threat_t gain, bool against_decay)
{
    if (!can_list(zone, entity, slot))
        return NOT_LISTED;
    uint32_t index = hates_find(zone, entity, slot);
    if (index == entity->hate_count)
        index = add_entry(zone, entity, slot, reason);
    if (index == NOT_LISTED)
        return index;
    entry_t *entry = hates_edit(zone, entity, index);
    entry->threat = add_clamped(entry->threat, gain);
    entry->kept = zone->now;
    if (reason != REASON_OWNER)
        entry->only_as_owner = false;
    if (against_decay)
        entry->renewed = zone->now;
    return index;
}

__attribute__((noinline)) static void list_owner(zone_t *zone, const entity_t *entity, slot_t pet, reason_t reason)
{
    slot_t owner = owner_of(zone, pet);
    if (owner && (!is_unprovoked(reason) || can_get_to(zone, entity, owner)))
        list_one(zone, entity, owner, REASON_OWNER, 0, reason != REASON_ATTACK);
}

uint32_t listing_add(zone_t *zone, const entity_t *entity, slot_t slot, reason_t reason, threat_t gain)
{
    return listing_add_inline(zone, entity, slot, reason, gain);
}

ALWAYS_INLINE uint32_t listing_add_inline(zone_t *zone, const entity_t *entity, slot_t slot, reason_t reason,
                                          threat_t gain)
{
    uint32_t index = list_one(zone, entity, slot, reason, gain, reason != REASON_ATTACK);
    if (zone->views[slot].owner && index != NOT_LISTED)
        list_owner(zone, entity, slot, reason);
    return index;
}

void listing_leave_all(zone_t *zone, const entity_t *entity, reason_t reason)
{
    casts_interrupt(zone, entity, reason);
    while (entity->hate_count)
        listing_drop(zone, entity, entity->hate_count - 1U, REASON_RESET);
    const slot_t *haters = haters_of(zone, entity);
    for (uint32_t i = 0; i < entity->hater_count; i++)
        send_to(zone, entity, haters[i], (message_t){.kind = MESSAGE_DROP, .reason = (uint16_t)reason});
    haters_leave(zone, entity, reason);
}

/* Others see an entity as it stood when the stage began, so one may list it after it has left every list. That one is
 * told to drop it again, which keeps the two lists in step. */
void message_link(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    reason_t left_for = haters_left_for(zone, receiver);
    if (left_for)
        send_to(zone, receiver, message->from, (message_t){.kind = MESSAGE_DROP, .reason = (uint16_t)left_for});
    else
        haters_add(zone, receiver, message->from);
}

void message_unlink(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    haters_remove(zone, receiver, message->from);
}

void message_drop(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    uint32_t index = hates_find(zone, receiver, message->from);
    if (index < receiver->hate_count)
        remove_entry(zone, receiver, index, message->reason);
}
