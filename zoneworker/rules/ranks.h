/* How the entries of one list compare. */
#ifndef ZONEWORKER_RULES_RANKS_H
#define ZONEWORKER_RULES_RANKS_H

#include "zoneworker/rules/zone.h"

/* Of an entry's view. */
enum { SUPPRESSING_FLAGS = IS_INCAPACITATED | IS_IMMUNE };

/* With fade applied. */
static inline threat_t threat_now(const zone_t *zone, hates_t hates, uint32_t index)
{
    return MAX(0, hates.entries[index].threat - zone->views[hates.slots[index]].fade);
}

/* Higher threat first, then the entry added in an earlier tick, then one that is more than an owner, then the lower id.
 */
bool ranks_comes_before(const zone_t *zone, hates_t hates, uint32_t a, uint32_t b);

/* Fills `order` with the indexes of all the entries, sorted so. */
void ranks_sort(const zone_t *zone, hates_t hates, slots_t *order);

uint32_t ranks_last_but_target(const zone_t *zone, const entity_t *entity);

bool ranks_is_unreachable(const zone_t *zone, const entity_t *npc, uint32_t index);
bool ranks_are_all_unreachable(const zone_t *zone, const entity_t *npc);
/* Whether unreachable_immune protects it from them, its abilities aside: see has_no_answer. */
bool ranks_are_beyond_answer(const zone_t *zone, const entity_t *entity);
rank_t ranks_of(const zone_t *zone, const entity_t *npc, uint32_t index);
rank_t ranks_unmarked(const zone_t *zone, const entity_t *npc, slot_t slot); /* as if its entry had no marks */

/* Sets IS_PINNED, under which those out of reach are suppressed. */
void ranks_look_around_roots(zone_t *zone, const entity_t *npc);

/* Whether it leaves the other alone, though that may be its target. */
static inline bool ranks_is_spared(const zone_t *zone, const entity_t *npc, slot_t slot)
{
    return zone->views[slot].flags & IS_INCAPACITATED && entity_template(zone, npc)->spares_incapacitated;
}

/* On a map, an NPC asks whether it has a path to an entry only when the answer matters: before it takes that target,
 * and when its chase leads nowhere. If it has none, the entry is unreachable until a review finds one. This asks, and
 * returns whether that has just made the entry unreachable. */
bool ranks_check_path(zone_t *zone, const entity_t *npc, uint32_t index);
bool ranks_has_no_path(const zone_t *zone, const entity_t *npc, uint32_t index);
void ranks_review_paths(zone_t *zone, const entity_t *npc);

/* The entry that an NPC without a target takes: the first of its best rank. */
uint32_t ranks_best(const zone_t *zone, const entity_t *npc);

/* Starts a mark on an entry, or ends it if `until` is 0. */
void ranks_mark(zone_t *zone, const entity_t *npc, uint32_t index, mark_t mark, tick_t until);
void ranks_expire_marks(zone_t *zone, const entity_t *npc);

#endif
