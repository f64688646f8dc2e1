#include "zoneworker/rules/homing.h"

#include "zoneworker/rules/acts.h"
#include "zoneworker/rules/chase.h"
#include "zoneworker/rules/credit.h"
#include "zoneworker/rules/effects.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/tables/send.h"

bool can_get_to(const world_t *world, const entity_t *npc, slot_t slot)
{
    const template_t *template = entity_template(world, npc);
    const view_t *other = &world->views[slot];
    if (other->instance != npc->instance)
        return false;
    if (!speed_of(world, npc))
        return within(home_of(npc), other->position, template->reach);
    return template->homing == HOMING_NONE || within(home_of(npc), other->position, template->leash_radius);
}

static void become_idle(world_t *world, const entity_t *npc)
{
    entity_edit(world, npc)->until = 0;
    entity_set_state(world, npc, STATE_IDLE);
    credit_clear(world, npc);
}

static bool takes_pack_along(const template_t *template, reason_t reason)
{
    return reason == REASON_ORDERED ||
           (template->pack_leader && (reason == REASON_LEASH || reason == REASON_UNREACHABLE));
}

static void turn_home(world_t *world, const entity_t *npc, reason_t reason)
{
    const template_t *template = entity_template(world, npc);
    uint64_t pack = entity_rare(world, npc)->pack;
    entity_t *edited = entity_edit(world, npc);
    edited->home = home_of(npc);
    edited->homing_reason = (uint8_t)reason;
    if (template->homing != HOMING_NONE)
        world_emit(world, (event_t){EVENT_HOMING, reason, .id = npc->id});
    listing_leave_all(world, npc, REASON_HOMING);
    effects_end_with_fight(world, npc);
    if (pack && takes_pack_along(template, reason))
        send_everywhere(world, npc, (message_t){.kind = MESSAGE_PACK_HOME, .amount = (int64_t)pack});
    if (template->homing == HOMING_NONE) {
        become_idle(world, npc);
        return;
    }
    edited->since = world->now;
    edited->until = tick_after(world->now, MAX(template->homing_timeout, 1));
    entity_set_state(world, npc, STATE_HOMING);
}

reason_t homing_evade(world_t *world, const entity_t *entity, const command_t *command)
{
    (void)command;
    reason_t refused = entity->flags & IS_PLAYER ? REASON_BAD_VALUE : refusal_for_target(entity);
    if (!refused)
        turn_home(world, entity, REASON_ORDERED);
    return refused;
}

void homing_follow_pack(world_t *world, const message_t *order)
{
    neighbours_pack(world, world->views[order->from].instance, (uint64_t)order->amount, &world->called);
    for (size_t i = 0; i < world->called.count; i++) {
        const entity_t *member = world_entity(world, world->called.at[i]);
        if (member->state == STATE_COMBAT && member->slot != order->from)
            turn_home(world, member, REASON_PACK);
    }
}

void rules_give_up_if_alone(world_t *world, const entity_t *entity)
{
    if (entity->state == STATE_COMBAT && !entity->hate_count)
        turn_home(world, entity, REASON_EMPTY);
}

static bool has_strayed(const world_t *world, const entity_t *npc)
{
    const template_t *template = entity_template(world, npc);
    if (template->homing == HOMING_NONE || within(npc->position, npc->home, template->leash_radius))
        return false;
    return !entity_rare(world, npc)->grace_until || !within(npc->position, npc->home, template->leash_limit);
}

static bool has_waited_too_long(world_t *world, const entity_t *npc, bool suppressed)
{
    bool stuck = suppressed && !(npc->flags & IS_CONTROLLED);
    for (uint32_t i = 0; stuck && i < npc->hate_count; i++)
        stuck = ranks_is_unreachable(world, npc, i);
    tick_t was = entity_rare(world, npc)->gives_up_at;
    tick_t gives_up_at = was ? was : tick_after(world->now, entity_template(world, npc)->unreachable_after);
    if (was != (stuck ? gives_up_at : 0))
        entity_edit_rare(world, npc)->gives_up_at = stuck ? gives_up_at : 0;
    return stuck && gives_up_at <= world->now;
}

bool homing_check(world_t *world, const entity_t *npc, bool suppressed)
{
    if (has_strayed(world, npc))
        turn_home(world, npc, REASON_LEASH);
    else if ((suppressed || npc->rare) && has_waited_too_long(world, npc, suppressed))
        turn_home(world, npc, REASON_UNREACHABLE);
    return npc->state == STATE_COMBAT;
}

static void arrive(world_t *world, const entity_t *npc)
{
    entity_edit(world, npc)->hp = npc->max_hp;
    become_idle(world, npc);
    world_emit(world, (event_t){EVENT_HOME, .id = npc->id, .value = npc->hp});
}

void homing_walk(world_t *world, const entity_t *npc)
{
    const template_t *template = entity_template(world, npc);
    bool walks = template->movement == MOVEMENT_BUILTIN;
    if (npc->since == world->now)
        return;
    if (walks)
        chase_step(world, npc, npc->home, 0);
    if (within(npc->position, npc->home, walks ? 0 : template->reach))
        arrive(world, npc);
}

void homing_put_home(world_t *world, const entity_t *npc)
{
    entity_set_position(world, npc, npc->home);
    arrive(world, npc);
}
