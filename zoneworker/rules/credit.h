/* Who has taken how much health from an NPC. It is counted in the attacker's entry, and moves to the ledger when that
 * is dropped. */
#ifndef ZONEWORKER_RULES_CREDIT_H
#define ZONEWORKER_RULES_CREDIT_H

#include "zoneworker/rules/zone.h"

/* `index` is the attacker's entry, or NOT_LISTED if that is not known. */
void credit_record(zone_t *zone, const entity_t *npc, slot_t attacker, uint32_t index, int64_t damage);

/* Whether the attacker, or its owner, has taken any. With HAS_FULL_LEDGER, nobody else's damage may land. */
bool credit_has_total(const zone_t *zone, const entity_t *npc, slot_t attacker);

void credit_keep(zone_t *zone, const entity_t *entity, uint32_t index);
void credit_clear(zone_t *zone, const entity_t *entity);

/* Reports the death, with everyone's claim to it. */
void credit_announce_death(zone_t *zone, const entity_t *entity, uint64_t killer);

#endif
