#include "zoneworker/rules/credit.h"

#include "common/base/inline.h"
#include "zoneworker/state/ledger.h"

enum { UNCORRECTED_LEDGER_MAX = 65536 };

static void ledger_add(zone_t *zone, const entity_t *entity, uint64_t id, int64_t damage)
{
    uint32_t count = ledger_count(zone, entity);
    uint32_t at = ledger_find(zone, entity, id);
    if (at < count) {
        credit_t *credit = ledger_edit(zone, entity, at, 1);
        credit->damage = add_clamped(credit->damage, damage);
    } else if (count < (zone->settings->corrected.every_attacker_has_credit ? LEDGER_MAX : UNCORRECTED_LEDGER_MAX)) {
        ledger_insert(zone, entity, (credit_t){id, damage});
        if (count + 1 == LEDGER_FULL)
            entity_set_flags(zone, entity, HAS_FULL_LEDGER, true);
    }
}

static slot_t credited_for(const zone_t *zone, const entity_t *npc, slot_t attacker)
{
    slot_t owner = owner_of(zone, attacker);
    return owner && owner != npc->slot ? owner : attacker;
}

bool credit_has_total(const zone_t *zone, const entity_t *npc, slot_t attacker)
{
    slot_t credited = credited_for(zone, npc, attacker);
    uint32_t index = hates_find(zone, npc, credited);
    return (index < npc->hate_count && hates_of(zone, npc).entries[index].credit) ||
           ledger_find(zone, npc, zone->views[credited].id) < ledger_count(zone, npc);
}

ALWAYS_INLINE void credit_record(zone_t *zone, const entity_t *npc, slot_t attacker, uint32_t index, int64_t damage)
{
    slot_t credited = credited_for(zone, npc, attacker);
    if (entity_template(zone, npc)->credit_for == CREDIT_FOR_PLAYERS && !(zone->views[credited].flags & IS_PLAYER))
        return;
    if (credited != attacker) {
        attacker = credited;
        index = NOT_LISTED;
    }
    if (!(npc->flags & IS_TAPPED)) {
        entity_set_flags(zone, npc, IS_TAPPED, true);
        entity_edit(zone, npc)->tap = zone->views[attacker].id;
    }
    if (index == NOT_LISTED)
        index = hates_find(zone, npc, attacker);
    if (index == npc->hate_count) {
        ledger_add(zone, npc, zone->views[attacker].id, damage);
        return;
    }
    entry_t *entry = hates_edit(zone, npc, index);
    entry->credit = (uint64_t)add_clamped((int64_t)entry->credit, damage) & INT64_MAX;
}

void credit_keep(zone_t *zone, const entity_t *entity, uint32_t index)
{
    hates_t hates = hates_of(zone, entity);
    if (!hates.entries[index].credit)
        return;
    ledger_add(zone, entity, zone->views[hates.slots[index]].id, (int64_t)hates.entries[index].credit);
    hates_edit(zone, entity, index)->credit = 0;
}

void credit_clear(zone_t *zone, const entity_t *entity)
{
    ledger_resize(zone, entity, 0);
    entity_edit(zone, entity)->tap = 0;
    entity_set_flags(zone, entity, IS_TAPPED | HAS_FULL_LEDGER, false);
}

void credit_announce_death(zone_t *zone, const entity_t *entity, uint64_t killer)
{
    for (uint32_t i = 0; i < entity->hate_count; i++)
        credit_keep(zone, entity, i);
    uint32_t count = ledger_count(zone, entity);
    if (count)
        ledger_sort(ledger_edit(zone, entity, 0, count), count);
    const credit_t *ledger = ledger_of(zone, entity);
    credit_t top = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (ledger[i].damage > top.damage)
            top = ledger[i];
    }
    send_event(zone, (event_t){EVENT_DIED, .id = entity->id, .other = killer, .amount = (int64_t)entity->tap,
                               .value = (int64_t)top.id});
    for (uint32_t i = 0; i < count; i++)
        send_event(zone, (event_t){EVENT_CREDIT, .id = entity->id, .other = ledger[i].id, .amount = ledger[i].damage});
}
