#include "zoneworker/rules/credit.h"

#include "zoneworker/rules/listing.h"

void credit_record(world_t *world, const entity_t *npc, slot_t attacker, uint32_t index, int64_t damage)
{
    slot_t owner = owner_of(world, attacker);
    if (owner && owner != npc->slot) {
        attacker = owner;
        index = NOT_LISTED;
    }
    if (!(npc->flags & IS_TAPPED)) {
        entity_t *edited = entity_edit_quietly(world, npc);
        edited->flags |= IS_TAPPED;
        edited->tap = world->views[attacker].id;
    }
    if (index == NOT_LISTED)
        index = hates_find(world, npc, attacker);
    if (index == npc->hate_count) {
        ledger_add(world, npc, world->views[attacker].id, damage);
        return;
    }
    entry_t *entry = hates_edit(world, npc, index);
    entry->credit = add_clamped(entry->credit, damage);
}

void credit_keep(world_t *world, const entity_t *entity, uint32_t index)
{
    hates_t hates = hates_of(world, entity);
    if (!hates.entries[index].credit)
        return;
    ledger_add(world, entity, world->views[hates.slots[index]].id, hates.entries[index].credit);
    hates_edit(world, entity, index)->credit = 0;
}

void credit_clear(world_t *world, const entity_t *entity)
{
    ledger_clear(world, entity);
    entity_edit(world, entity)->tap = 0;
    entity_set_flags(world, entity, IS_TAPPED, false);
}

void credit_announce_death(world_t *world, const entity_t *entity, uint64_t killer)
{
    for (uint32_t i = 0; i < entity->hate_count; i++)
        credit_keep(world, entity, i);
    const credit_t *ledger = ledger_of(world, entity);
    uint32_t count = entity_rare(world, entity)->ledger_count;
    credit_t top = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (ledger[i].damage > top.damage)
            top = ledger[i];
    }
    world_emit(world, (event_t){EVENT_DIED, .id = entity->id, .other = killer, .amount = (int64_t)entity->tap,
                                .value = (int64_t)top.id});
    for (uint32_t i = 0; i < count; i++)
        world_emit(world, (event_t){EVENT_CREDIT, .id = entity->id, .other = ledger[i].id, .amount = ledger[i].damage});
}
