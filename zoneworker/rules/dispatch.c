/* Which rule answers which command and message. */
#include "zoneworker/rules/acts.h"
#include "zoneworker/rules/effects.h"
#include "zoneworker/rules/help.h"
#include "zoneworker/rules/homing.h"
#include "zoneworker/rules/life.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/rules.h"

static command_rule_t *const command_rules[OP_COUNT] = {
    [OP_MOVE] = life_move,
    [OP_REVIVE] = life_revive,
    [OP_SANCTUARY] = effects_sanctuary,
    [OP_COOLDOWN] = effects_cooldown,
    [OP_UPDATE] = life_update,
    [OP_FADE] = effects_fade,
    [OP_REDIRECT] = effects_redirect,
    [OP_IMMUNE] = effects_immune,
    [OP_DAMAGE] = act_damage,
    [OP_HEAL] = act_heal,
    [OP_ASSIST] = act_heal,
    [OP_VANISH] = act_vanish,
    [OP_THREAT] = act_threat,
    [OP_SCALE_THREAT] = act_scale_threat,
    [OP_JOIN] = act_join,
    [OP_EVADE] = homing_evade,
    [OP_TAUNT] = act_draw,
    [OP_FIXATE] = act_draw,
    [OP_DETAUNT] = act_demote,
    [OP_UNREACHABLE] = act_demote,
    [OP_CONTROL] = effects_control,
    [OP_KILL] = life_kill,
    [OP_DESPAWN] = life_despawn,
};

static void refuse(world_t *world, const command_t *command, reason_t reason)
{
    const input_batch_t *batch = input_batch_of(world->input, command->cause);
    uint32_t row = command->cause - batch->first_cause;
    world_emit(world, (event_t){EVENT_REFUSED, reason, command_id(world, command), batch->number, row,
                                (uint32_t)input_cell32(world->input, batch->op, row)});
    *VEC_ADD(&world->refusals) = (refusal_t){command->cause, reason};
}

void rules_command(world_t *world, const command_t *command)
{
    reason_t refused = command->refused;
    world->cause = command->cause;
    if (!refused && command->op == OP_SPAWN)
        life_spawn(world, command);
    else if (!refused)
        refused = command_rules[command->op](world, world_entity_in(world, command->slot), command);
    if (refused)
        refuse(world, command, refused);
}

void rules_receive(world_t *world, const entity_t *entity, const message_t *message)
{
    world->cause = message->cause;
    switch (message->kind) {
    case MESSAGE_HELPED:
        act_weigh_help(world, entity, message);
        break;
    case MESSAGE_SWING:
        act_take_swing(world, entity, message);
        break;
    case MESSAGE_ATTACKED:
        listing_add(world, entity, message->from, REASON_ATTACK, 0);
        break;
    case MESSAGE_LINK:
        listing_accept_hater(world, entity, message->from);
        break;
    case MESSAGE_UNLINK:
        haters_remove(world, entity, message->from);
        break;
    case MESSAGE_DROP:
        listing_obey_drop(world, entity, message->from, message->reason);
        break;
    case MESSAGE_FADED:
        entity_set_flags(world, entity, HAS_CHANGED_LIST, entity->hate_count > 0);
        break;
    case MESSAGE_JOINING:
        act_share_list(world, entity, message->from);
        break;
    case MESSAGE_JOIN:
        listing_add(world, entity, message->subject, REASON_JOIN, 0);
        break;
    default:
        abort(); /* the other kinds go to rules_hear */
    }
}

void rules_hear(world_t *world, const message_t *message)
{
    world->cause = message->cause;
    if (message->kind == MESSAGE_PACK_HOME)
        homing_follow_pack(world, message);
    else
        help_answer(world, message);
}
