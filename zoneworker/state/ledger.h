/* An NPC's ledger of credit: at most one item for each attacker, in runs that are each sorted by id. The runs' lengths
 * follow from the count alone, so a ledger that is sorted throughout is also a valid one. Finding an attacker takes a
 * binary search of each run, and adding one moves about log2(count) items on average, whatever the order of the ids. */
#ifndef ZONEWORKER_STATE_LEDGER_H
#define ZONEWORKER_STATE_LEDGER_H

#include "zoneworker/state/rare.h"

/* The attacker's item, or ledger_count if it has none. */
uint32_t ledger_find(const zone_t *zone, const entity_t *entity, uint64_t id);

/* For an attacker who has no item. Others' items may move. */
void ledger_insert(zone_t *zone, const entity_t *entity, credit_t credit);

/* Puts a ledger's items, or a copy of them, in order of rising id. */
void ledger_sort(credit_t *items, uint32_t count);

#endif
