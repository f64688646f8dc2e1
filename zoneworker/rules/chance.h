/* Chance is a hash of the world's seed, the entity's id, the tick and the purpose. No generator has state, so zones
 * change nothing. */
#ifndef ZONEWORKER_RULES_CHANCE_H
#define ZONEWORKER_RULES_CHANCE_H

#include "common/base/random.h"
#include "zoneworker/rules/zone.h"

/* Journals depend on these numbers: add only at the end. */
typedef enum { CHANCE_PAUSE, CHANCE_WANDER, CHANCE_FLEE, CHANCE_FIRST_USE, CHANCE_NEXT_USE, CHANCE_PICK } chance_t;

/* Draw from it with random_below. */
static inline random_t chance_for(const zone_t *zone, const entity_t *entity, chance_t purpose)
{
    return (random_t){
        random_mix(random_mix(random_mix(zone->settings->seed) + entity->id) + ((uint64_t)purpose << 32 | zone->now))};
}

#endif
