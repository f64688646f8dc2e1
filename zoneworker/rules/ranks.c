#include "zoneworker/rules/ranks.h"

#include "common/base/inline.h"
#include "zoneworker/rules/reach.h"

bool ranks_comes_before(const zone_t *zone, hates_t hates, uint32_t a, uint32_t b)
{
    if (threat_now(zone, hates, a) != threat_now(zone, hates, b))
        return threat_now(zone, hates, a) > threat_now(zone, hates, b);
    if (hates.entries[a].added != hates.entries[b].added)
        return hates.entries[a].added < hates.entries[b].added;
    if (hates.entries[a].only_as_owner != hates.entries[b].only_as_owner)
        return hates.entries[b].only_as_owner;
    return zone->views[hates.slots[a]].id < zone->views[hates.slots[b]].id;
}

typedef struct {
    const zone_t *zone;
    hates_t hates;
} sorting_t;

static int by_threat(const void *first, const void *second, void *context)
{
    const sorting_t *sorting = context;
    uint32_t a = *(const uint32_t *)first;
    uint32_t b = *(const uint32_t *)second;
    return ranks_comes_before(sorting->zone, sorting->hates, a, b) ? -1 : a != b;
}

void ranks_sort(const zone_t *zone, hates_t hates, slots_t *order)
{
    order->count = 0;
    for (uint32_t i = 0; i < hates.count; i++)
        *VEC_ADD(order) = i;
    if (hates.count > 1)
        qsort_r(order->at, hates.count, sizeof *order->at, by_threat, &(sorting_t){zone, hates});
}

uint32_t ranks_last_but_target(const zone_t *zone, const entity_t *entity)
{
    hates_t hates = hates_of(zone, entity);
    uint32_t last = hates.slots[0] == entity->target;
    for (uint32_t i = last + 1; i < hates.count; i++) {
        if (hates.slots[i] != entity->target && ranks_comes_before(zone, hates, last, i))
            last = i;
    }
    return last;
}

static inline bool is_marked(const zone_t *zone, const entity_t *npc, uint32_t index, mark_t mark)
{
    const marks_t *marks = npc->flags & HAS_MARKS ? entry_marks(zone, &hates_of(zone, npc).entries[index]) : NULL;
    return marks && marks->until[mark];
}

bool ranks_has_no_path(const zone_t *zone, const entity_t *npc, uint32_t index)
{
    return is_marked(zone, npc, index, MARK_NO_PATH);
}

bool ranks_is_unreachable(const zone_t *zone, const entity_t *npc, uint32_t index)
{
    return is_marked(zone, npc, index, MARK_UNREACHABLE) || ranks_has_no_path(zone, npc, index) ||
           cannot_close_in(zone, npc, &zone->views[hates_of(zone, npc).slots[index]]);
}

bool ranks_are_all_unreachable(const zone_t *zone, const entity_t *npc)
{
    for (uint32_t i = 0; i < npc->hate_count; i++) {
        if (!ranks_is_unreachable(zone, npc, i))
            return false;
    }
    return true;
}

ALWAYS_INLINE bool ranks_are_beyond_answer(const zone_t *zone, const entity_t *entity)
{
    return entity_template(zone, entity)->unreachable_immune && entity->state == STATE_COMBAT &&
           !(entity->flags & IS_CONTROLLED) && (entity->flags & HAS_MARKS || !speed_of(zone, entity)) &&
           ranks_are_all_unreachable(zone, entity);
}

void ranks_look_around_roots(zone_t *zone, const entity_t *npc)
{
    bool is_pinned = false;
    hates_t hates = hates_of(zone, npc);
    for (uint32_t i = 0;
         npc->flags & IS_ROOTED && entity_template(zone, npc)->rooted_retargets && !is_pinned && i < hates.count; i++)
        is_pinned = can_strike(zone, npc, &zone->views[hates.slots[i]]) && ranks_of(zone, npc, i) != RANK_SUPPRESSED;
    entity_set_flags(zone, npc, IS_PINNED, is_pinned);
}

ALWAYS_INLINE rank_t ranks_unmarked(const zone_t *zone, const entity_t *npc, slot_t slot)
{
    const view_t *other = &zone->views[slot];
    bool suppressed = other->flags & SUPPRESSING_FLAGS || cannot_close_in(zone, npc, other) ||
                      (npc->flags & IS_PINNED && !can_strike(zone, npc, other));
    return suppressed ? RANK_SUPPRESSED : RANK_NORMAL;
}

ALWAYS_INLINE rank_t ranks_of(const zone_t *zone, const entity_t *npc, uint32_t index)
{
    rank_t unmarked = ranks_unmarked(zone, npc, hates_of(zone, npc).slots[index]);
    if (unmarked == RANK_SUPPRESSED || !(npc->flags & HAS_MARKS))
        return unmarked;
    if (is_marked(zone, npc, index, MARK_UNREACHABLE) || ranks_has_no_path(zone, npc, index))
        return RANK_SUPPRESSED;
    if (is_marked(zone, npc, index, MARK_FIXATE))
        return RANK_FIXATED;
    if (is_marked(zone, npc, index, MARK_TAUNT))
        return RANK_TAUNTING;
    return is_marked(zone, npc, index, MARK_DETAUNT) ? RANK_DETAUNTED : RANK_NORMAL;
}

/* Of two entries of one rank. Among fixates or taunts the newest wins. */
static bool is_preferred(const zone_t *zone, const entity_t *npc, rank_t rank, uint32_t a, uint32_t b)
{
    hates_t hates = hates_of(zone, npc);
    if (rank < RANK_NORMAL) {
        mark_t mark = rank == RANK_FIXATED ? MARK_FIXATE : MARK_TAUNT;
        return entry_marks(zone, &hates.entries[a])->order[mark] > entry_marks(zone, &hates.entries[b])->order[mark];
    }
    if (entity_template(zone, npc)->targeting == TARGETING_THREAT)
        return ranks_comes_before(zone, hates, a, b);
    const view_t *first = &zone->views[hates.slots[a]];
    const view_t *second = &zone->views[hates.slots[b]];
    if (distance_squared_to(npc, first) != distance_squared_to(npc, second))
        return distance_squared_to(npc, first) < distance_squared_to(npc, second);
    return first->id < second->id;
}

uint32_t ranks_best(const zone_t *zone, const entity_t *npc)
{
    uint32_t best = 0;
    rank_t best_rank = ranks_of(zone, npc, 0);
    for (uint32_t i = 1; i < npc->hate_count; i++) {
        rank_t rank = ranks_of(zone, npc, i);
        if (rank < best_rank || (rank == best_rank && is_preferred(zone, npc, rank, i, best))) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

void ranks_mark(zone_t *zone, const entity_t *npc, uint32_t index, mark_t mark, tick_t until)
{
    entity_edit(zone, npc); /* it must think about the new rank */
    entity_set_flags(zone, npc, HAS_MARKS, true);
    marks_t *marks = hates_edit_marks(zone, npc, index);
    marks->until[mark] = until;
    if (mark <= MARK_TAUNT)
        marks->order[mark] = until ? (uint64_t)zone->now << 32 | zone->cause : 0;
}

void ranks_expire_marks(zone_t *zone, const entity_t *npc)
{
    bool any_left = false;
    for (uint32_t i = 0; i < npc->hate_count; i++) {
        const marks_t *marks = entry_marks(zone, &hates_of(zone, npc).entries[i]);
        bool left = false;
        for (mark_t mark = 0; marks && mark < MARK_COUNT; mark++) {
            if (marks->until[mark] > zone->now)
                left = true;
            else if (marks->until[mark])
                ranks_mark(zone, npc, i, mark, 0);
        }
        if (marks && !left)
            hates_remove_marks(zone, npc, i);
        any_left |= left;
    }
    entity_set_flags(zone, npc, HAS_MARKS, any_left);
}

bool ranks_check_path(zone_t *zone, const entity_t *npc, uint32_t index)
{
    if (!zone->terrains || ranks_has_no_path(zone, npc, index) ||
        has_path_to(zone, npc, hates_of(zone, npc).slots[index]))
        return false;
    ranks_mark(zone, npc, index, MARK_NO_PATH, TICK_NEVER);
    return true;
}

/* One that the game moves has no chase that would tell it, so it asks about its target too. */
void ranks_review_paths(zone_t *zone, const entity_t *npc)
{
    for (uint32_t i = 0; npc->flags & HAS_MARKS && i < npc->hate_count; i++) {
        if (ranks_has_no_path(zone, npc, i) && has_path_to(zone, npc, hates_of(zone, npc).slots[i]))
            ranks_mark(zone, npc, i, MARK_NO_PATH, 0);
    }
    if (npc->target && entity_template(zone, npc)->movement == MOVEMENT_HOST)
        ranks_check_path(zone, npc, hates_find(zone, npc, npc->target));
}
