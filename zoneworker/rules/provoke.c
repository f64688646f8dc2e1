/* Acts that change a list and no health. */
#include "zoneworker/rules/acts.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/threat.h"
#include "zoneworker/tables/send.h"

static reason_t refusal_for_npc(const entity_t *npc, const command_t *command)
{
    return npc->flags & IS_PLAYER || command->other == npc->slot ? REASON_BAD_VALUE : refusal_for_target(npc);
}

static reason_t refusal_if_hostile(const world_t *world, const entity_t *npc, const command_t *command)
{
    const view_t *source = &world->views[command->other];
    if (refusal_for_npc(npc, command))
        return refusal_for_npc(npc, command);
    if (npc->flags & IS_IN_SANCTUARY)
        return REASON_SANCTUARY;
    if (refusal_for_source(source))
        return refusal_for_source(source);
    return is_within(npc, source, entity_template(world, npc)->drop_distance) ? REASON_NONE : REASON_OUT_OF_RANGE;
}

static reason_t refusal_unless_listed(const world_t *world, const entity_t *npc, const command_t *command)
{
    if (refusal_for_npc(npc, command))
        return refusal_for_npc(npc, command);
    if (refusal_for_source(&world->views[command->other]))
        return refusal_for_source(&world->views[command->other]);
    return hates_find(world, npc, command->other) < npc->hate_count ? REASON_NONE : REASON_NOT_LISTED;
}

reason_t act_vanish(world_t *world, const entity_t *entity, const command_t *command)
{
    (void)command;
    if (refusal_for_target(entity))
        return refusal_for_target(entity);
    listing_leave_all(world, entity, REASON_VANISHED);
    return REASON_NONE;
}

reason_t act_threat(world_t *world, const entity_t *entity, const command_t *command)
{
    reason_t refused = refusal_if_hostile(world, entity, command);
    if (!refused)
        listing_add(world, entity, command->other, REASON_THREAT, command->amount);
    return refused;
}

reason_t act_scale_threat(world_t *world, const entity_t *entity, const command_t *command)
{
    reason_t refused =
        command->other ? refusal_unless_listed(world, entity, command) : refusal_for_npc(entity, command);
    for (uint32_t i = 0; !refused && i < entity->hate_count; i++) {
        if (command->other && hates_of(world, entity).slots[i] != command->other)
            continue;
        entry_t *entry = hates_edit(world, entity, i);
        entry->threat = threat_scaled(entry->threat, (uint32_t)command->amount, MULT_ONE);
        entity_set_flags(world, entity, HAS_CHANGED_LIST, true);
    }
    return refused;
}

/* A taunt matches the highest stored threat and never adds to it, so that tank swaps do not snowball. */
static void match_top_threat(world_t *world, const entity_t *npc, uint32_t index)
{
    hates_t hates = hates_of(world, npc);
    threat_t top = 0;
    for (uint32_t i = 0; i < hates.count; i++)
        top = MAX(top, hates.entries[i].threat);
    hates_edit(world, npc, index)->threat = top;
}

reason_t act_draw(world_t *world, const entity_t *entity, const command_t *command)
{
    bool taunts = command->op == OP_TAUNT;
    reason_t refused = refusal_if_hostile(world, entity, command);
    if (refused)
        return refused;
    if (taunts && entity_template(world, entity)->taunt_immune)
        return REASON_TAUNT_IMMUNE;
    tick_t until = command_until(world, command);
    uint32_t index = until ? listing_add(world, entity, command->other, taunts ? REASON_TAUNT : REASON_FIXATE, 0)
                           : hates_find(world, entity, command->other);
    if (index >= entity->hate_count)
        return REASON_NONE;
    if (taunts && until)
        match_top_threat(world, entity, index);
    ranks_mark(world, entity, index, taunts ? MARK_TAUNT : MARK_FIXATE, until);
    return REASON_NONE;
}

reason_t act_demote(world_t *world, const entity_t *entity, const command_t *command)
{
    reason_t refused = refusal_unless_listed(world, entity, command);
    if (!refused)
        ranks_mark(world, entity, hates_find(world, entity, command->other),
                   command->op == OP_DETAUNT ? MARK_DETAUNT : MARK_UNREACHABLE, command_until(world, command));
    return refused;
}

reason_t act_join(world_t *world, const entity_t *entity, const command_t *command)
{
    reason_t refused = refusal_for_npc(entity, command);
    if (!refused)
        send_to(world, entity, command->other, (message_t){.kind = MESSAGE_JOINING});
    return refused;
}

/* Highest first, so that a short list takes those who matter most. */
void act_share_list(world_t *world, const entity_t *entity, slot_t joiner)
{
    hates_t hates = hates_of(world, entity);
    ranks_sort(world, hates, &world->found);
    for (uint32_t i = 0; i < hates.count; i++)
        send_to(world, entity, joiner, (message_t){.kind = MESSAGE_JOIN, .subject = hates.slots[world->found.at[i]]});
}
