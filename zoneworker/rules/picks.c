#include "zoneworker/rules/picks.h"

#include "zoneworker/rules/chance.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/threat.h"

static slot_t pick_target(const zone_t *zone, const entity_t *npc, const ability_t *ability)
{
    bool is_fit = npc->target && !ranks_is_spared(zone, npc, npc->target) &&
                  can_sense(zone, npc, &zone->views[npc->target], range_of(zone, npc, ability));
    return is_fit ? npc->target : 0;
}

/* The indexes of the entries that it may choose among. */
static void list_candidates(const zone_t *zone, const entity_t *npc, const ability_t *ability, slots_t *candidates)
{
    hates_t hates = hates_of(zone, npc);
    bool spares_target = ability->pick == PICK_SECOND || ability->pick == PICK_RANDOM_OTHER;
    candidates->count = 0;
    for (uint32_t i = 0; i < hates.count; i++) {
        if (!(spares_target && hates.slots[i] == npc->target) && ranks_of(zone, npc, i) != RANK_SUPPRESSED &&
            can_sense(zone, npc, &zone->views[hates.slots[i]], range_of(zone, npc, ability)))
            *VEC_ADD(candidates) = i;
    }
}

static bool is_better(const zone_t *zone, const entity_t *npc, unsigned pick, uint32_t a, uint32_t b)
{
    hates_t hates = hates_of(zone, npc);
    uint64_t to_a = distance_squared_to(npc, &zone->views[hates.slots[a]]);
    uint64_t to_b = distance_squared_to(npc, &zone->views[hates.slots[b]]);
    if (pick == PICK_SECOND || to_a == to_b)
        return ranks_comes_before(zone, hates, a, b);
    return pick == PICK_NEAREST ? to_a < to_b : to_a > to_b;
}

slot_t picks_choose(zone_t *zone, const entity_t *npc, const ability_t *ability)
{
    if (ability->pick == PICK_SELF)
        return npc->slot;
    if (ability->pick == PICK_TARGET)
        return pick_target(zone, npc, ability);
    slots_t *candidates = &zone->scratch;
    list_candidates(zone, npc, ability, candidates);
    if (!candidates->count)
        return 0;
    if (ability->pick == PICK_RANDOM || ability->pick == PICK_RANDOM_OTHER) {
        random_t chance = chance_for(zone, npc, CHANCE_PICK);
        return hates_of(zone, npc).slots[candidates->at[random_below(&chance, (uint32_t)candidates->count)]];
    }
    uint32_t best = candidates->at[0];
    for (size_t i = 1; i < candidates->count; i++) {
        if (is_better(zone, npc, ability->pick, candidates->at[i], best))
            best = candidates->at[i];
    }
    return hates_of(zone, npc).slots[best];
}

void picks_seek_ally(zone_t *zone, const entity_t *npc, const ability_t *ability)
{
    send_everywhere(zone, npc,
                    (message_t){.kind = MESSAGE_SEEK_ALLY,
                                .count = npc->faction,
                                .amount = range_of(zone, npc, ability),
                                .mult = ability->below_hp});
}

/* Of its health, in 2^-62. */
static int64_t share_of(const entity_t *npc)
{
    return (int64_t)(((wide_t)(uint64_t)npc->hp << 62) / (uint64_t)npc->max_hp);
}

static bool is_weaker(int64_t share, uint64_t id, int64_t other_share, uint64_t other_id)
{
    return share != other_share ? share < other_share : id < other_id;
}

void message_seek_ally(zone_t *zone, const message_t *message)
{
    const view_t *healer = &zone->views[message->from];
    const entities_t *near = nearby_living(zone, healer, message->count, (uint32_t)message->amount);
    const entity_t *weakest = NULL;
    for (size_t i = 0; i < near->count; i++) {
        const entity_t *ally = near->at[i];
        if (ally->state == STATE_COMBAT && is_at_or_below(ally->hp, ally->max_hp, message->mult) &&
            (!weakest || is_weaker(share_of(ally), ally->id, share_of(weakest), weakest->id)) &&
            (ally->slot == message->from || is_in_sight(zone, ally, healer)))
            weakest = ally;
    }
    if (weakest)
        send_to(zone, weakest, message->from, (message_t){.kind = MESSAGE_WEAK_ALLY, .amount = share_of(weakest)});
}

void message_weak_ally(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    uint64_t so_far = RARE(zone, receiver, cast_pick);
    if (so_far && !is_weaker(message->amount, message->from_id, (int64_t)RARE(zone, receiver, weakest_share), so_far))
        return;
    SET_RARE(zone, receiver, cast_pick, message->from_id);
    SET_RARE(zone, receiver, weakest_share, (uint64_t)message->amount);
}

slot_t picks_take_ally(zone_t *zone, const entity_t *npc)
{
    uint64_t id = RARE(zone, npc, cast_pick);
    SET_RARE(zone, npc, cast_pick, 0);
    SET_RARE(zone, npc, weakest_share, 0);
    return id ? holder_of(zone, id) : 0;
}
