/* leash_grace: what lets an NPC stay beyond its leash for a while. */
#ifndef ZONEWORKER_RULES_GRACE_H
#define ZONEWORKER_RULES_GRACE_H

#include "zoneworker/rules/zone.h"

/* For direct damage that takes health. */
void grace_renew(zone_t *zone, const entity_t *npc);

/* For all else that renews it with leash_grace_from=fighting. */
static inline void grace_renew_by_fighting(zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    if (template->leash_grace && template->leash_grace_from == GRACE_FROM_FIGHTING)
        grace_renew(zone, npc);
}

#endif
