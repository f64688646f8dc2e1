/* Patience: nobody wears an NPC down from where it cannot answer. */
#ifndef ZONEWORKER_RULES_PATIENCE_H
#define ZONEWORKER_RULES_PATIENCE_H

#include "zoneworker/rules/zone.h"

static inline bool has_patience(const template_t *template)
{
    return template->patience || template->patience_limit;
}

/* Another entity has taken health from a fighting NPC that has patience. */
void patience_note_blow(zone_t *zone, const entity_t *npc, slot_t source);

void patience_note_swing(zone_t *zone, const entity_t *npc);

/* It has started a cast at an enemy, or dealt direct damage. */
void patience_note_attack(zone_t *zone, const entity_t *npc);

/* At the end of its Think. Returns whether its clock was held for this tick, so that it must think in the next. */
bool patience_hold(zone_t *zone, const entity_t *npc);

/* Whether it must turn home. */
static inline bool patience_has_run_out(const zone_t *zone, const entity_t *npc)
{
    return RARE(zone, npc, is_kited);
}

/* The tick in which the clock will show `span`, if it is not held; 0 if it stands or `span` is 0. */
tick_t patience_reaches(const zone_t *zone, const entity_t *npc, tick_t span);

#endif
