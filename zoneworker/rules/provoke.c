/* Acts that change a list and no health. */
#include "zoneworker/rules/grace.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/refusals.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/threat.h"

static reason_t refusal_for_npc(const entity_t *npc, const command_t *command)
{
    return npc->flags & IS_PLAYER || command->other == npc->slot ? REASON_BAD_VALUE : refusal_for_target(npc);
}

static reason_t refusal_if_hostile(const zone_t *zone, const entity_t *npc, const command_t *command)
{
    const view_t *source = &zone->views[command->other];
    if (refusal_for_npc(npc, command))
        return refusal_for_npc(npc, command);
    if (npc->flags & IS_IN_SANCTUARY)
        return REASON_SANCTUARY;
    if (refusal_for_source(source))
        return refusal_for_source(source);
    return is_in_range(zone, npc, source) ? REASON_NONE : REASON_OUT_OF_RANGE;
}

static reason_t refusal_unless_listed(const zone_t *zone, const entity_t *npc, const command_t *command)
{
    if (refusal_for_npc(npc, command))
        return refusal_for_npc(npc, command);
    if (refusal_for_source(&zone->views[command->other]))
        return refusal_for_source(&zone->views[command->other]);
    return hates_find(zone, npc, command->other) < npc->hate_count ? REASON_NONE : REASON_NOT_LISTED;
}

reason_t command_vanish(zone_t *zone, const entity_t *entity, const command_t *command)
{
    (void)command;
    if (refusal_for_target(entity))
        return refusal_for_target(entity);
    listing_leave_all(zone, entity, REASON_VANISHED);
    return REASON_NONE;
}

reason_t command_threat(zone_t *zone, const entity_t *entity, const command_t *command)
{
    reason_t refused = refusal_if_hostile(zone, entity, command);
    if (refused)
        return refused;
    listing_add(zone, entity, command->other, REASON_THREAT, command->amount);
    grace_renew_by_fighting(zone, entity);
    return REASON_NONE;
}

reason_t command_forget(zone_t *zone, const entity_t *entity, const command_t *command)
{
    reason_t refused = refusal_for_npc(entity, command);
    uint32_t index = hates_find(zone, entity, command->other);
    if (refused || index == entity->hate_count)
        return refused ? refused : REASON_NOT_LISTED;
    listing_drop(zone, entity, index, REASON_ORDERED);
    return REASON_NONE;
}

reason_t command_scale_threat(zone_t *zone, const entity_t *entity, const command_t *command)
{
    reason_t refused = command->other ? refusal_unless_listed(zone, entity, command) : refusal_for_npc(entity, command);
    if (refused)
        return refused;
    uint32_t first = command->other ? hates_find(zone, entity, command->other) : 0;
    uint32_t end = command->other ? first + 1 : entity->hate_count;
    for (uint32_t i = first; i < end; i++) {
        entry_t *entry = hates_edit(zone, entity, i);
        entry->threat = threat_scaled(entry->threat, (uint32_t)command->amount, MULT_ONE);
        entity_set_flags(zone, entity, HAS_CHANGED_LIST, true);
    }
    return REASON_NONE;
}

/* A taunt matches the highest stored threat and never adds to it, so that tank swaps do not snowball. */
static void match_top_threat(zone_t *zone, const entity_t *npc, uint32_t index)
{
    hates_t hates = hates_of(zone, npc);
    threat_t top = 0;
    for (uint32_t i = 0; i < hates.count; i++)
        top = MAX(top, hates.entries[i].threat);
    hates_edit(zone, npc, index)->threat = top;
}

static reason_t draw(zone_t *zone, const entity_t *entity, const command_t *command, mark_t mark)
{
    bool taunts = mark == MARK_TAUNT;
    reason_t refused = refusal_if_hostile(zone, entity, command);
    if (refused)
        return refused;
    if (taunts && entity_template(zone, entity)->taunt_immune)
        return REASON_TAUNT_IMMUNE;
    tick_t until = command_until(zone, command);
    uint32_t index = until ? listing_add(zone, entity, command->other, taunts ? REASON_TAUNT : REASON_FIXATE, 0)
                           : hates_find(zone, entity, command->other);
    if (index >= entity->hate_count)
        return REASON_NONE;
    if (taunts && until)
        match_top_threat(zone, entity, index);
    ranks_mark(zone, entity, index, mark, until);
    if (until)
        grace_renew_by_fighting(zone, entity);
    return REASON_NONE;
}

reason_t command_taunt(zone_t *zone, const entity_t *entity, const command_t *command)
{
    return draw(zone, entity, command, MARK_TAUNT);
}

reason_t command_fixate(zone_t *zone, const entity_t *entity, const command_t *command)
{
    return draw(zone, entity, command, MARK_FIXATE);
}

static reason_t demote(zone_t *zone, const entity_t *entity, const command_t *command, mark_t mark)
{
    reason_t refused = refusal_unless_listed(zone, entity, command);
    if (!refused)
        ranks_mark(zone, entity, hates_find(zone, entity, command->other), mark, command_until(zone, command));
    return refused;
}

reason_t command_detaunt(zone_t *zone, const entity_t *entity, const command_t *command)
{
    return demote(zone, entity, command, MARK_DETAUNT);
}

reason_t command_unreachable(zone_t *zone, const entity_t *entity, const command_t *command)
{
    return demote(zone, entity, command, MARK_UNREACHABLE);
}

reason_t command_join(zone_t *zone, const entity_t *entity, const command_t *command)
{
    reason_t refused = refusal_for_npc(entity, command);
    if (!refused)
        send_to(zone, entity, command->other, (message_t){.kind = MESSAGE_JOINING});
    return refused;
}

/* Highest first, so that a short list takes those who matter most. */
void message_joining(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    hates_t hates = hates_of(zone, receiver);
    ranks_sort(zone, hates, &zone->scratch);
    for (uint32_t i = 0; i < hates.count; i++)
        send_to(zone, receiver, message->from,
                (message_t){.kind = MESSAGE_JOIN, .subject = hates.slots[zone->scratch.at[i]]});
}

void message_join(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    listing_add(zone, receiver, message->subject, REASON_JOIN, 0);
}
