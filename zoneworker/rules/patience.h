/* Patience: nobody wears an NPC down from where it cannot answer. */
#ifndef ZONEWORKER_RULES_PATIENCE_H
#define ZONEWORKER_RULES_PATIENCE_H

#include "zoneworker/rules/zone.h"

static inline bool has_patience(const template_t *template)
{
    return template->patience || template->patience_limit;
}

/* Another entity has taken health from a fighting NPC that has patience, or would have but for last_stand. */
void patience_note_blow(zone_t *zone, const entity_t *npc, slot_t source);

/* It has started an ability at an enemy. That keeps it in the fight, but is no danger yet, so the clock runs on. */
void patience_note_attempt(zone_t *zone, const entity_t *npc);

/* It has swung, or dealt direct damage in another way. */
void patience_note_attack(zone_t *zone, const entity_t *npc, int64_t damage);

/* At the end of its Think. Returns whether this clock or last_stand's was held, so that it must think in the next tick.
 */
bool patience_hold(zone_t *zone, const entity_t *npc);

/* Both clocks count that span after all: it went on a cast that came to nothing. */
void patience_count_held(zone_t *zone, const entity_t *npc, tick_t span);

/* Whether it must turn home. */
static inline bool patience_has_run_out(const zone_t *zone, const entity_t *npc)
{
    return RARE(zone, npc, is_kited);
}

/* The tick in which the clock will show `span`, if it is not held; 0 if it stands or `span` is 0. */
tick_t patience_reaches(const zone_t *zone, const entity_t *npc, tick_t span);

#endif
