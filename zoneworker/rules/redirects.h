/* Redirects. A lone one shows in its source's view, so the victim shares the threat out at once. Stacked ones are
 * known only to the source, which is asked. */
#ifndef ZONEWORKER_RULES_REDIRECTS_H
#define ZONEWORKER_RULES_REDIRECTS_H

#include "zoneworker/rules/zone.h"

void redirects_expire(zone_t *zone, const entity_t *entity);
tick_t redirects_next_expiry(const zone_t *zone, const entity_t *entity);

/* 0 if it has left. */
static inline slot_t redirects_recipient(const zone_t *zone, const redirect_t *redirect)
{
    return still_there(zone, holder_of(zone, redirect->to), redirect->since);
}

#endif
