#include "zoneworker/rules/cooldowns.h"

#include "zoneworker/rules/rules.h"

static uint32_t copy_cooldowns(const zone_t *zone, const entity_t *entity, cooldown_t copy[COOLDOWNS_MAX])
{
    uint32_t count = cooldowns_count(zone, entity);
    for (uint32_t i = 0; i < count; i++)
        copy[i] = cooldowns_of(zone, entity)[i];
    return count;
}

reason_t command_cooldown(zone_t *zone, const entity_t *entity, const command_t *command)
{
    const cooldown_t *running = cooldowns_of(zone, entity);
    uint32_t running_count = cooldowns_count(zone, entity);
    uint64_t item = (uint64_t)command->amount;
    cooldown_t kept[COOLDOWNS_MAX];
    uint32_t count = 0;
    for (uint32_t i = 0; i < running_count; i++) {
        if (running[i].item != item)
            kept[count++] = running[i];
    }
    tick_t until = command_until(zone, command);
    if (until && count == COOLDOWNS_MAX)
        return REASON_TOO_MANY;
    if (until)
        kept[count++] = (cooldown_t){item, entity->flags & IS_IN_COMBAT ? until - zone->now : until};
    else if (count < running_count)
        send_event(zone, (event_t){EVENT_COOLDOWN_READY, .id = entity->id, .other = item});
    cooldowns_set(zone, entity, kept, count);
    return REASON_NONE;
}

void cooldowns_turn(zone_t *zone, const entity_t *entity)
{
    cooldown_t cooldowns[COOLDOWNS_MAX];
    uint32_t count = copy_cooldowns(zone, entity, cooldowns);
    for (uint32_t i = 0; i < count; i++) {
        tick_t ticks = cooldowns[i].ticks;
        cooldowns[i].ticks = entity->flags & IS_IN_COMBAT ? ticks - zone->now : tick_after(zone->now, ticks);
    }
    if (count)
        cooldowns_set(zone, entity, cooldowns, count);
}

void cooldowns_finish(zone_t *zone, const entity_t *entity)
{
    if (entity->flags & IS_IN_COMBAT)
        return;
    cooldown_t cooldowns[COOLDOWNS_MAX];
    uint32_t count = copy_cooldowns(zone, entity, cooldowns);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (cooldowns[i].ticks > zone->now)
            cooldowns[kept++] = cooldowns[i];
        else
            send_event(zone, (event_t){EVENT_COOLDOWN_READY, .id = entity->id, .other = cooldowns[i].item});
    }
    if (kept < count)
        cooldowns_set(zone, entity, cooldowns, kept);
}

tick_t cooldowns_next_ready(const zone_t *zone, const entity_t *entity)
{
    tick_t next = TICK_NEVER;
    for (uint32_t i = 0; i < cooldowns_count(zone, entity) && !(entity->flags & IS_IN_COMBAT); i++)
        next = MIN(next, cooldowns_of(zone, entity)[i].ticks);
    return next;
}
