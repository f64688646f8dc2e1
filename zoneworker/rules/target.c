#include "zoneworker/rules/target.h"

#include "zoneworker/rules/help.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/review.h"
#include "zoneworker/rules/threat.h"

static void take(world_t *world, const entity_t *npc, uint32_t index, reason_t reason)
{
    entity_t *edited = entity_edit(world, npc);
    edited->target = hates_of(world, npc).slots[index];
    edited->target_reason = (uint8_t)reason;
    edited->flags |= HAD_TARGET;
    world_emit(world, (event_t){EVENT_TARGET, reason, .id = npc->id, .other = world->views[npc->target].id});
    if (reason == REASON_FIRST)
        help_call(world, npc);
}

static uint32_t margin_for(const world_t *world, const entity_t *npc, slot_t rival)
{
    const template_t *template = entity_template(world, npc);
    return is_within(npc, &world->views[rival], template->reach) ? template->switch_percent
                                                                 : template->switch_percent_ranged;
}

/* A lead smaller than the margin keeps the current target, so that close rivals cannot bounce an NPC. */
static bool leads_by(threat_t rival, threat_t incumbent, uint32_t margin)
{
    return rival > incumbent &&
           (wide_t)(uint64_t)(rival - incumbent) * PERCENT_ALL >= (wide_t)(uint64_t)incumbent * margin;
}

static void switch_to_highest_rival(world_t *world, const entity_t *npc, uint32_t current, rank_t rank)
{
    hates_t hates = hates_of(world, npc);
    threat_t incumbent = threat_now(world, hates, current);
    uint32_t best = current;
    for (uint32_t i = 0; i < hates.count; i++) {
        if (hates.entries[i].threat > incumbent &&
            leads_by(threat_now(world, hates, i), incumbent, margin_for(world, npc, hates.slots[i])) &&
            ranks_of(world, npc, i) == rank && ranks_comes_before(world, hates, i, best))
            best = i;
    }
    if (best != current)
        take(world, npc, best, REASON_THREAT);
}

static reason_t reason_for(rank_t rank)
{
    if (rank == RANK_FIXATED)
        return REASON_FIXATE;
    return rank == RANK_TAUNTING ? REASON_TAUNT : REASON_RANK;
}

rank_t target_choose(world_t *world, const entity_t *npc, bool reviewing)
{
    if (!npc->target) {
        uint32_t best = ranks_best(world, npc);
        take(world, npc, best, npc->flags & HAD_TARGET ? REASON_LOST : REASON_FIRST);
        return ranks_of(world, npc, best);
    }
    if (!reviewing && !(npc->flags & HAS_MARKS) && ranks_unmarked(world, npc, npc->target) == RANK_NORMAL)
        return RANK_NORMAL;
    uint32_t current = hates_find(world, npc, npc->target);
    rank_t rank = ranks_of(world, npc, current);
    if (rank != RANK_NORMAL || npc->flags & HAS_MARKS) {
        uint32_t best = ranks_best(world, npc);
        rank_t best_rank = ranks_of(world, npc, best);
        if (best != current && (best_rank < rank || best_rank < RANK_NORMAL)) {
            take(world, npc, best, reason_for(best_rank));
            return best_rank;
        }
    }
    if (reviewing && rank >= RANK_NORMAL && entity_template(world, npc)->targeting == TARGETING_THREAT)
        switch_to_highest_rival(world, npc, current, rank);
    return rank;
}

/* Whether the entry is in its target's rank, and that is one in which threat or distance decides. */
static bool is_rival(const world_t *world, const entity_t *npc, uint32_t index)
{
    if (!npc->target || hates_of(world, npc).slots[index] == npc->target)
        return false;
    rank_t rank = ranks_of(world, npc, hates_find(world, npc, npc->target));
    return rank >= RANK_NORMAL && ranks_of(world, npc, index) == rank;
}

void target_switch_if_nearer(world_t *world, const entity_t *npc, uint32_t index)
{
    const view_t *attacker = &world->views[hates_of(world, npc).slots[index]];
    if (is_rival(world, npc, index) &&
        distance_squared_to(npc, attacker) < distance_squared_to(npc, &world->views[npc->target]))
        take(world, npc, index, REASON_NEAREST);
}

/* What the rival in `slot` must have when the next review compares it with the target. */
static wide_t threat_to_pass(const world_t *world, const entity_t *npc, slot_t slot)
{
    const entry_t *target = &hates_of(world, npc).entries[hates_find(world, npc, npc->target)];
    threat_t stored = threat_scaled(target->threat, review_next_leaves(world, npc, target), PERCENT_ALL);
    wide_t incumbent = (uint64_t)MAX(0, stored - world->views[npc->target].fade);
    wide_t lead = (incumbent * margin_for(world, npc, slot) + PERCENT_ALL - 1) / PERCENT_ALL;
    return incumbent + MAX(lead, 1);
}

/* What it must have now for that, if its entry was last touched as `entry` says; 0 if nothing is enough. */
static threat_t threat_before_review(const world_t *world, const entity_t *npc, slot_t slot, const entry_t *entry)
{
    uint32_t left = review_next_leaves(world, npc, entry);
    if (!left || review_forgets_at(world, npc, entry) == review_at_or_after(world, npc, world->now))
        return 0;
    wide_t fade = (uint64_t)world->views[slot].fade;
    wide_t stored = ((threat_to_pass(world, npc, slot) + fade) * PERCENT_ALL + left - 1) / left;
    return stored > THREAT_MAX ? 0 : (threat_t)(stored - fade);
}

threat_t target_threat_needed(const world_t *world, const entity_t *npc, uint32_t index)
{
    const template_t *template = entity_template(world, npc);
    hates_t hates = hates_of(world, npc);
    slot_t slot = hates.slots[index];
    if (template->targeting != TARGETING_THREAT || !is_rival(world, npc, index) ||
        !is_within(npc, &world->views[slot], template->drop_distance))
        return 0;
    threat_t threat = threat_now(world, hates, index);
    threat_t untouched = threat_before_review(world, npc, slot, &hates.entries[index]);
    if (untouched && untouched <= threat)
        return untouched;
    /* Any gain renews the entry, so the smallest may be enough. */
    threat_t renewed = threat_before_review(world, npc, slot, &(entry_t){.renewed = world->now, .kept = world->now});
    return renewed && hates.entries[index].threat < THREAT_MAX ? MAX(renewed, threat + 1) : 0;
}
