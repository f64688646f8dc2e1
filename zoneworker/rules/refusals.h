/* Acts: what one entity does to another. Each applies at its target. */
#ifndef ZONEWORKER_RULES_ACTS_H
#define ZONEWORKER_RULES_ACTS_H

#include "zoneworker/rules/command.h"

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

/* damage.c */
command_rule_t act_damage;
void act_take_swing(world_t *world, const entity_t *target, const message_t *swing);

/* heal.c: heals and assists */
command_rule_t act_heal;
void act_weigh_help(world_t *world, const entity_t *hater, const message_t *help);

/* provoke.c: acts on the list alone. To draw is to taunt or fixate; to demote, to detaunt or declare unreachable. */
command_rule_t act_vanish, act_threat, act_scale_threat, act_draw, act_demote, act_join;
void act_share_list(world_t *world, const entity_t *entity, slot_t joiner);

#endif
