/* Abilities: when a fighting NPC uses one, and what agro itself does when it lands. */
#ifndef ZONEWORKER_RULES_ABILITIES_H
#define ZONEWORKER_RULES_ABILITIES_H

#include "zoneworker/rules/ranks.h"

/* Or still has a cast or timers from a template that had. */
static inline bool has_abilities(const zone_t *zone, const entity_t *npc)
{
    return entity_template(zone, npc)->ability_count || npc->flags & IS_CASTING ||
           (npc->rare && ability_timers_count(zone, npc));
}

/* For such an NPC, once it has chosen its target. Abilities that it did not have yet count `first` from `since`.
 * Returns when it must think again. */
tick_t abilities_think(zone_t *zone, const entity_t *npc, tick_t since, bool reviewing);

/* Whether its health is low enough for an ability that waits for that. */
bool abilities_await_health(const zone_t *zone, const entity_t *npc);

/* Whether it has a repeating ability that it could use on an enemy from where it stands. */
bool abilities_can_answer(const zone_t *zone, const entity_t *npc);

/* Whether unreachable_immune protects it from those whom it lists. One that can cast at them would kill from safety. */
static inline bool has_no_answer(const zone_t *zone, const entity_t *npc)
{
    return ranks_are_beyond_answer(zone, npc) && !abilities_can_answer(zone, npc);
}

#endif
