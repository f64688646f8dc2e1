/* The reasons for which most acts are refused. An act is what one entity does to another, and applies at its target. */
#ifndef ZONEWORKER_RULES_REFUSALS_H
#define ZONEWORKER_RULES_REFUSALS_H

#include "zoneworker/rules/zone.h"

static inline reason_t refusal_for_target(const entity_t *target)
{
    if (target->state == STATE_DEAD)
        return REASON_DEAD;
    return target->state == STATE_HOMING ? REASON_HOMING : REASON_NONE;
}

static inline reason_t refusal_for_source(const view_t *source)
{
    if (source->state == STATE_DEAD)
        return REASON_SOURCE_DEAD;
    if (source->flags & IS_IN_SANCTUARY)
        return REASON_SOURCE_SANCTUARY;
    return source->state == STATE_HOMING ? REASON_SOURCE_HOMING : REASON_NONE;
}

#endif
