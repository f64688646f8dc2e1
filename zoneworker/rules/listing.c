#include "zoneworker/rules/listing.h"

#include "zoneworker/rules/credit.h"
#include "zoneworker/rules/homing.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/tables/send.h"

static bool is_by_an_act(reason_t reason)
{
    return reason == REASON_DAMAGE || reason == REASON_HEAL || reason == REASON_ASSIST || reason == REASON_THREAT ||
           reason == REASON_TAUNT || reason == REASON_FIXATE;
}

static bool is_unprovoked(reason_t reason)
{
    return reason == REASON_NOTICE || reason == REASON_HELP || reason == REASON_PACK;
}

void listing_start_fight(world_t *world, const entity_t *npc, reason_t reason)
{
    entity_t *edited = entity_edit(world, npc);
    edited->home = home_of(npc);
    edited->until = 0;
    entity_set_state(world, npc, STATE_COMBAT);
    entity_set_flags(world, npc, WAS_CALLED, reason == REASON_HELP || reason == REASON_PACK);
}

static void remove_entry(world_t *world, const entity_t *entity, uint32_t index, reason_t reason)
{
    slot_t slot = hates_of(world, entity).slots[index];
    world_emit(world, (event_t){EVENT_DROPPED, reason, .id = entity->id, .other = world->views[slot].id});
    credit_keep(world, entity, index);
    if (entity->target == slot)
        entity_edit(world, entity)->target = 0;
    hates_remove(world, entity, index);
    entity_set_flags(world, entity, HAS_CHANGED_LIST, entity->hate_count > 0);
}

void listing_drop(world_t *world, const entity_t *entity, uint32_t index, reason_t reason)
{
    send_to(world, entity, hates_of(world, entity).slots[index], (message_t){.kind = MESSAGE_UNLINK});
    remove_entry(world, entity, index, reason);
}

/* A full list makes room only for an act's source, and never at its target's expense. */
static uint32_t add_entry(world_t *world, const entity_t *entity, slot_t slot, reason_t reason)
{
    if (entity->hate_count >= entity_template(world, entity)->list_limit) {
        if (!is_by_an_act(reason))
            return NOT_LISTED;
        listing_drop(world, entity, ranks_last_but_target(world, entity), REASON_EVICTED);
    }
    if (entity_is_idle_npc(entity))
        listing_start_fight(world, entity, reason);
    if (!entity->hate_count)
        entity_edit(world, entity)->since = world->now;
    *hates_add(world, entity, slot) = (entry_t){.added = world->now, .renewed = world->now};
    entity_set_flags(world, entity, HAS_CHANGED_LIST, true);
    send_to(world, entity, slot, (message_t){.kind = MESSAGE_LINK});
    world_emit(world, (event_t){EVENT_LISTED, reason, .id = entity->id, .other = world->views[slot].id});
    return entity->hate_count - 1U;
}

static inline uint32_t list_one(world_t *world, const entity_t *entity, slot_t slot, reason_t reason, threat_t gain,
                                bool against_decay)
{
    if (!can_list(world, entity, slot))
        return NOT_LISTED;
    uint32_t index = hates_find(world, entity, slot);
    if (index == entity->hate_count)
        index = add_entry(world, entity, slot, reason);
    if (index == NOT_LISTED)
        return index;
    entry_t *entry = hates_edit(world, entity, index);
    entry->threat = add_clamped(entry->threat, gain);
    entry->kept = world->now;
    if (against_decay)
        entry->renewed = world->now;
    return index;
}

static void list_owner(world_t *world, const entity_t *entity, slot_t pet, reason_t reason)
{
    slot_t owner = owner_of(world, pet);
    if (owner && (!is_unprovoked(reason) || can_get_to(world, entity, owner)))
        list_one(world, entity, owner, REASON_OWNER, 0, reason != REASON_ATTACK);
}

uint32_t listing_add(world_t *world, const entity_t *entity, slot_t slot, reason_t reason, threat_t gain)
{
    uint32_t index = list_one(world, entity, slot, reason, gain, reason != REASON_ATTACK);
    if (world->views[slot].owner && index != NOT_LISTED)
        list_owner(world, entity, slot, reason);
    return index;
}

void listing_leave_all(world_t *world, const entity_t *entity, reason_t reason)
{
    while (entity->hate_count)
        listing_drop(world, entity, entity->hate_count - 1U, REASON_RESET);
    const slot_t *haters = haters_of(world, entity);
    for (uint32_t i = 0; i < entity->hater_count; i++)
        send_to(world, entity, haters[i], (message_t){.kind = MESSAGE_DROP, .reason = (uint16_t)reason});
    haters_clear(world, entity);
    world->cleared.at[entity_row(world, entity)] = (uint8_t)reason;
    *VEC_ADD(&world->cleared_rows) = entity_row(world, entity);
}

/* Others see an entity as it stood when the stage began, so one may list it after it has left every list. */
void listing_accept_hater(world_t *world, const entity_t *entity, slot_t hater)
{
    uint8_t cleared = world->cleared.at[entity_row(world, entity)];
    if (cleared)
        send_to(world, entity, hater, (message_t){.kind = MESSAGE_DROP, .reason = cleared});
    else
        haters_add(world, entity, hater);
}

void listing_obey_drop(world_t *world, const entity_t *entity, slot_t slot, reason_t reason)
{
    uint32_t index = hates_find(world, entity, slot);
    if (index < entity->hate_count)
        remove_entry(world, entity, index, reason);
}
