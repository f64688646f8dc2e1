#include "zoneworker/rules/target.h"

#include "zoneworker/rules/help.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/reach.h"
#include "zoneworker/rules/review.h"
#include "zoneworker/rules/threat.h"

static void take(zone_t *zone, const entity_t *npc, uint32_t index, reason_t reason)
{
    entity_t *edited = entity_edit(zone, npc);
    edited->target = hates_of(zone, npc).slots[index];
    edited->target_reason = (uint8_t)reason;
    entity_set_flags(zone, npc, HAD_TARGET, true);
    send_event(zone, (event_t){EVENT_TARGET, reason, .id = npc->id, .other = zone->views[npc->target].id});
    if (reason == REASON_FIRST)
        help_call(zone, npc, npc->target);
}

static uint32_t margin_for(const zone_t *zone, const entity_t *npc, slot_t rival)
{
    const template_t *template = entity_template(zone, npc);
    return is_in_reach(zone, npc, &zone->views[rival]) ? template->switch_percent : template->switch_percent_ranged;
}

/* A lead smaller than the margin keeps the current target, so that close rivals cannot bounce an NPC. */
static bool leads_by(threat_t rival, threat_t incumbent, uint32_t margin)
{
    return rival > incumbent &&
           (wide_t)(uint64_t)(rival - incumbent) * PERCENT_ALL >= (wide_t)(uint64_t)incumbent * margin;
}

static void switch_to_highest_rival(zone_t *zone, const entity_t *npc, uint32_t current, rank_t rank)
{
    hates_t hates = hates_of(zone, npc);
    threat_t incumbent = threat_now(zone, hates, current);
    uint32_t best = current;
    for (uint32_t i = 0; i < hates.count; i++) {
        if (hates.entries[i].threat > incumbent &&
            leads_by(threat_now(zone, hates, i), incumbent, margin_for(zone, npc, hates.slots[i])) &&
            ranks_of(zone, npc, i) == rank && ranks_comes_before(zone, hates, i, best) &&
            !ranks_check_path(zone, npc, i))
            best = i;
    }
    if (best != current)
        take(zone, npc, best, REASON_THREAT);
}

static reason_t reason_for(rank_t rank)
{
    if (rank == RANK_FIXATED)
        return REASON_FIXATE;
    return rank == RANK_TAUNTING ? REASON_TAUNT : REASON_RANK;
}

static uint32_t best_with_path(zone_t *zone, const entity_t *npc)
{
    uint32_t best = ranks_best(zone, npc);
    while (ranks_check_path(zone, npc, best))
        best = ranks_best(zone, npc);
    return best;
}

rank_t target_choose(zone_t *zone, const entity_t *npc, bool reviewing)
{
    if (reviewing && zone->terrains)
        ranks_review_paths(zone, npc);
    if (npc->flags & (IS_ROOTED | IS_PINNED))
        ranks_look_around_roots(zone, npc);
    if (!npc->target) {
        uint32_t best = best_with_path(zone, npc);
        take(zone, npc, best, npc->flags & HAD_TARGET ? REASON_LOST : REASON_FIRST);
        return ranks_of(zone, npc, best);
    }
    if (!reviewing && !(npc->flags & HAS_MARKS) && ranks_unmarked(zone, npc, npc->target) == RANK_NORMAL)
        return RANK_NORMAL;
    uint32_t current = hates_find(zone, npc, npc->target);
    rank_t rank = ranks_of(zone, npc, current);
    if (rank != RANK_NORMAL || npc->flags & HAS_MARKS) {
        for (uint32_t best = ranks_best(zone, npc); best != current; best = ranks_best(zone, npc)) {
            rank_t best_rank = ranks_of(zone, npc, best);
            if (best_rank >= rank && best_rank >= RANK_NORMAL)
                break;
            if (ranks_check_path(zone, npc, best))
                continue;
            take(zone, npc, best, reason_for(best_rank));
            return best_rank;
        }
    }
    if (reviewing && rank >= RANK_NORMAL && entity_template(zone, npc)->targeting == TARGETING_THREAT &&
        !(npc->flags & IS_IMPATIENT))
        switch_to_highest_rival(zone, npc, current, rank);
    return rank;
}

/* Whether the entry is in its target's rank, and that is one in which threat or distance decides. */
static bool is_rival(const zone_t *zone, const entity_t *npc, uint32_t index)
{
    if (!npc->target || npc->flags & IS_IMPATIENT || hates_of(zone, npc).slots[index] == npc->target)
        return false;
    rank_t rank = ranks_of(zone, npc, hates_find(zone, npc, npc->target));
    return rank >= RANK_NORMAL && ranks_of(zone, npc, index) == rank;
}

void target_switch_if_nearer(zone_t *zone, const entity_t *npc, uint32_t index)
{
    const view_t *attacker = &zone->views[hates_of(zone, npc).slots[index]];
    if (is_rival(zone, npc, index) &&
        distance_squared_to(npc, attacker) < distance_squared_to(npc, &zone->views[npc->target]) &&
        !ranks_check_path(zone, npc, index))
        take(zone, npc, index, REASON_NEAREST);
}

/* What the rival in `slot` must have when the next review compares it with the target. */
static wide_t threat_to_pass(const zone_t *zone, const entity_t *npc, slot_t slot)
{
    const entry_t *target = &hates_of(zone, npc).entries[hates_find(zone, npc, npc->target)];
    threat_t stored = threat_scaled(target->threat, review_next_leaves(zone, npc, target), PERCENT_ALL);
    wide_t incumbent = (uint64_t)MAX(0, stored - zone->views[npc->target].fade);
    wide_t lead = (incumbent * margin_for(zone, npc, slot) + PERCENT_ALL - 1) / PERCENT_ALL;
    return incumbent + MAX(lead, 1);
}

/* What it must have now for that, if its entry was last touched as `entry` says; 0 if nothing is enough. */
static threat_t threat_before_review(const zone_t *zone, const entity_t *npc, slot_t slot, const entry_t *entry)
{
    uint32_t left = review_next_leaves(zone, npc, entry);
    if (!left || review_forgets_at(zone, npc, entry) == review_at_or_after(zone, npc, zone->now))
        return 0;
    wide_t fade = (uint64_t)zone->views[slot].fade;
    wide_t stored = ((threat_to_pass(zone, npc, slot) + fade) * PERCENT_ALL + left - 1) / left;
    return stored > THREAT_MAX ? 0 : (threat_t)(stored - fade);
}

threat_t target_threat_needed(const zone_t *zone, const entity_t *npc, uint32_t index)
{
    const template_t *template = entity_template(zone, npc);
    hates_t hates = hates_of(zone, npc);
    slot_t slot = hates.slots[index];
    if (template->targeting != TARGETING_THREAT || !is_rival(zone, npc, index) ||
        !is_in_range(zone, npc, &zone->views[slot]))
        return 0;
    threat_t threat = threat_now(zone, hates, index);
    threat_t untouched = threat_before_review(zone, npc, slot, &hates.entries[index]);
    if (untouched && untouched <= threat)
        return untouched;
    /* Any gain renews the entry, so the smallest may be enough. */
    threat_t renewed = threat_before_review(zone, npc, slot, &(entry_t){.renewed = zone->now, .kept = zone->now});
    return renewed && hates.entries[index].threat < THREAT_MAX ? MAX(renewed, threat + 1) : 0;
}
