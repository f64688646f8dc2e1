/* The regular review of a threat list: dropping, forgetting and decay. */
#ifndef ZONEWORKER_RULES_REVIEW_H
#define ZONEWORKER_RULES_REVIEW_H

#include "zoneworker/rules/zone.h"

/* The first review at or after a tick. */
static inline tick_t review_at_or_after(const zone_t *zone, const entity_t *entity, tick_t tick)
{
    tick_t every = entity_template(zone, entity)->retarget_every;
    tick_t past = (tick - entity->since) % every;
    return past ? tick_after(tick, every - past) : tick;
}

void review_list(zone_t *zone, const entity_t *entity);

/* The review that drops this entry unless it is renewed, or 0 if none will. */
tick_t review_forgets_at(const zone_t *zone, const entity_t *entity, const entry_t *entry);

/* The share of this entry's stored threat that the next review's decay leaves, of PERCENT_ALL. */
uint32_t review_next_leaves(const zone_t *zone, const entity_t *entity, const entry_t *entry);

#endif
