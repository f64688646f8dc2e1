#include "zoneworker/rules/effects.h"

#include "zoneworker/rules/acts.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/tables/send.h"

static const unsigned control_flags[CONTROL_COUNT] = {IS_STUNNED, IS_ROOTED, IS_INCAPACITATED};

/* When the last hold ends, the entries are renewed, so that a long one costs no memory. */
static void set_hold(world_t *world, const entity_t *entity, unsigned flag, bool on)
{
    bool was_held = is_held(entity);
    entity_set_flags(world, entity, flag, on);
    for (uint32_t i = 0; was_held && !is_held(entity) && i < entity->hate_count; i++) {
        entry_t *entry = hates_edit(world, entity, i);
        entry->renewed = entry->kept = world->now;
    }
}

static void set_sanctuary(world_t *world, const entity_t *entity, tick_t until)
{
    entity_edit_rare(world, entity)->sanctuary_until = until;
    entity_set_flags(world, entity, IS_IN_SANCTUARY, until);
}

static void set_immune(world_t *world, const entity_t *entity, tick_t until)
{
    entity_edit_rare(world, entity)->immune_until = until;
    set_hold(world, entity, IS_IMMUNE, until);
}

void effects_set_control(world_t *world, const entity_t *entity, control_t control, tick_t until)
{
    entity_edit_rare(world, entity)->control_until[control] = until;
    set_hold(world, entity, control_flags[control], until);
}

static void set_fade(world_t *world, const entity_t *entity, threat_t amount, tick_t until)
{
    rare_t *rare = entity_edit_rare(world, entity);
    rare->fade = until ? amount : 0;
    rare->fade_until = until;
    send_to_haters(world, entity, (message_t){.kind = MESSAGE_FADED});
}

/* Views still show one that a spawn replaces in this tick, but the directory already names its successor. */
static slot_t still_there(const world_t *world, slot_t slot, uint64_t id, tick_t referred_at)
{
    return view_still(world->views, slot, referred_at) && directory_find(&world->directory, id)->slot == slot ? slot
                                                                                                              : 0;
}

/* The owner and the recipient share one date, so any that has left must be forgotten before it is moved on. */
static rare_t *edit_references(world_t *world, const entity_t *entity)
{
    rare_t *rare = entity_edit_rare(world, entity);
    if (rare->referred_at == world->now)
        return rare;
    rare->owner = still_there(world, rare->owner, rare->owner_id, rare->referred_at);
    rare->redirect = still_there(world, rare->redirect, rare->redirect_id, rare->referred_at);
    rare->owner_id = rare->owner ? rare->owner_id : 0;
    rare->redirect_id = rare->redirect ? rare->redirect_id : 0;
    return rare;
}

void effects_set_owner(world_t *world, const entity_t *entity, slot_t owner, uint64_t owner_id)
{
    rare_t *rare = edit_references(world, entity);
    rare->owner = owner;
    rare->owner_id = owner ? owner_id : 0;
    rare->referred_at = rare->owner || rare->redirect ? world->now : 0;
}

static void end_redirect(world_t *world, const entity_t *entity)
{
    rare_t *rare = entity_edit_rare(world, entity);
    rare->redirect = rare->redirect_percent = rare->redirect_until = 0;
    rare->redirect_id = 0;
    if (!rare->owner_id)
        rare->referred_at = 0;
}

reason_t effects_redirect(world_t *world, const entity_t *entity, const command_t *command)
{
    if (command->other == entity->slot)
        return REASON_BAD_VALUE;
    if (!command->other || !command_until(world, command)) {
        end_redirect(world, entity);
        return REASON_NONE;
    }
    rare_t *rare = edit_references(world, entity);
    rare->redirect = command->other;
    rare->redirect_id = command_other_id(world, command);
    rare->redirect_percent = (uint32_t)command->amount;
    rare->redirect_until = command_until(world, command);
    rare->referred_at = world->now;
    return REASON_NONE;
}

reason_t effects_sanctuary(world_t *world, const entity_t *entity, const command_t *command)
{
    set_sanctuary(world, entity, command_until(world, command));
    if (entity->flags & IS_IN_SANCTUARY)
        listing_leave_all(world, entity, REASON_SANCTUARY);
    return REASON_NONE;
}

reason_t effects_immune(world_t *world, const entity_t *entity, const command_t *command)
{
    set_immune(world, entity, command_until(world, command));
    return REASON_NONE;
}

reason_t effects_fade(world_t *world, const entity_t *entity, const command_t *command)
{
    set_fade(world, entity, command->amount, command_until(world, command));
    return REASON_NONE;
}

reason_t effects_control(world_t *world, const entity_t *entity, const command_t *command)
{
    if (refusal_for_target(entity))
        return refusal_for_target(entity);
    effects_set_control(world, entity, (control_t)command->amount, command_until(world, command));
    return REASON_NONE;
}

static uint32_t copy_cooldowns(const world_t *world, const entity_t *entity, cooldown_t copy[COOLDOWNS_MAX])
{
    uint32_t count = entity_rare(world, entity)->cooldown_count;
    for (uint32_t i = 0; i < count; i++)
        copy[i] = cooldowns_of(world, entity)[i];
    return count;
}

reason_t effects_cooldown(world_t *world, const entity_t *entity, const command_t *command)
{
    const cooldown_t *running = cooldowns_of(world, entity);
    uint32_t running_count = entity_rare(world, entity)->cooldown_count;
    uint64_t item = (uint64_t)command->amount;
    cooldown_t kept[COOLDOWNS_MAX];
    uint32_t count = 0;
    for (uint32_t i = 0; i < running_count; i++) {
        if (running[i].item != item)
            kept[count++] = running[i];
    }
    tick_t until = command_until(world, command);
    if (until && count == COOLDOWNS_MAX)
        return REASON_TOO_MANY;
    if (until)
        kept[count++] = (cooldown_t){item, entity->flags & IS_IN_COMBAT ? until - world->now : until};
    else if (count < running_count)
        world_emit(world, (event_t){EVENT_COOLDOWN_READY, .id = entity->id, .other = item});
    cooldowns_set(world, entity, kept, count);
    return REASON_NONE;
}

void effects_turn_cooldowns(world_t *world, const entity_t *entity)
{
    cooldown_t cooldowns[COOLDOWNS_MAX];
    uint32_t count = copy_cooldowns(world, entity, cooldowns);
    for (uint32_t i = 0; i < count; i++) {
        tick_t ticks = cooldowns[i].ticks;
        cooldowns[i].ticks = entity->flags & IS_IN_COMBAT ? ticks - world->now : tick_after(world->now, ticks);
    }
    if (count)
        cooldowns_set(world, entity, cooldowns, count);
}

static void finish_cooldowns(world_t *world, const entity_t *entity)
{
    cooldown_t cooldowns[COOLDOWNS_MAX];
    uint32_t count = copy_cooldowns(world, entity, cooldowns);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (cooldowns[i].ticks > world->now)
            cooldowns[kept++] = cooldowns[i];
        else
            world_emit(world, (event_t){EVENT_COOLDOWN_READY, .id = entity->id, .other = cooldowns[i].item});
    }
    if (kept < count)
        cooldowns_set(world, entity, cooldowns, kept);
}

static bool is_over(tick_t until, tick_t by)
{
    return until && until <= by;
}

static void end_fight_effects_by(world_t *world, const entity_t *entity, tick_t by)
{
    const rare_t *rare = entity_rare(world, entity);
    if (is_over(rare->immune_until, by))
        set_immune(world, entity, 0);
    for (control_t control = 0; control < CONTROL_COUNT; control++) {
        if (is_over(rare->control_until[control], by))
            effects_set_control(world, entity, control, 0);
    }
    if (is_over(rare->fade_until, by))
        set_fade(world, entity, 0, 0);
    if (is_over(rare->redirect_until, by))
        end_redirect(world, entity);
    if (is_over(rare->grace_until, by))
        entity_edit_rare(world, entity)->grace_until = 0;
}

void effects_end_with_fight(world_t *world, const entity_t *entity)
{
    end_fight_effects_by(world, entity, TICK_NEVER);
    if (entity_rare(world, entity)->gives_up_at)
        entity_edit_rare(world, entity)->gives_up_at = 0;
    entity_set_flags(world, entity, HAD_TARGET | WAS_CALLED | HAS_MARKS, false);
}

void effects_expire(world_t *world, const entity_t *entity)
{
    if (is_over(entity_rare(world, entity)->sanctuary_until, world->now))
        set_sanctuary(world, entity, 0);
    end_fight_effects_by(world, entity, world->now);
    if (!(entity->flags & IS_IN_COMBAT))
        finish_cooldowns(world, entity);
}

tick_t effects_next_expiry(const world_t *world, const entity_t *entity)
{
    const rare_t *rare = entity_rare(world, entity);
    const tick_t ends[] = {rare->sanctuary_until,
                           rare->immune_until,
                           rare->fade_until,
                           rare->redirect_until,
                           rare->grace_until,
                           rare->control_until[CONTROL_STUN],
                           rare->control_until[CONTROL_ROOT],
                           rare->control_until[CONTROL_INCAPACITATE]};
    tick_t next = TICK_NEVER;
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        next = ends[i] ? MIN(next, ends[i]) : next;
    for (uint32_t i = 0; i < rare->cooldown_count && !(entity->flags & IS_IN_COMBAT); i++)
        next = MIN(next, cooldowns_of(world, entity)[i].ticks);
    return next;
}
