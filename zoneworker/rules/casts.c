#include "zoneworker/rules/casts.h"

#include "zoneworker/rules/patience.h"
#include "zoneworker/rules/refusals.h"
#include "zoneworker/rules/rules.h"

static void keep(zone_t *zone, const entity_t *npc, uint32_t ability, uint64_t pick, tick_t until)
{
    SET_RARE(zone, npc, cast_ability, ability);
    SET_RARE(zone, npc, cast_pick, pick);
    SET_RARE(zone, npc, cast_until, until);
    entity_set_flags(zone, npc, IS_CASTING, until);
}

void casts_begin(zone_t *zone, const entity_t *npc, uint32_t ability, uint64_t pick, tick_t until)
{
    keep(zone, npc, ability, pick, until);
    send_event(zone, (event_t){EVENT_CASTING, .id = npc->id, .other = pick, .amount = ability});
}

void casts_end(zone_t *zone, const entity_t *npc)
{
    keep(zone, npc, 0, 0, 0);
}

void casts_interrupt(zone_t *zone, const entity_t *entity, reason_t reason)
{
    if (!(entity->flags & IS_CASTING))
        return;
    uint32_t ability = RARE(zone, entity, cast_ability);
    send_event(zone, (event_t){EVENT_INTERRUPTED, reason, .id = entity->id, .amount = ability});
    tick_t whole = settings_abilities(zone->settings)[ability].cast_time;
    tick_t left = MAX(RARE(zone, entity, cast_until), zone->now) - zone->now;
    patience_count_held(zone, entity, whole - MIN(left, whole));
    casts_end(zone, entity);
}

reason_t command_interrupt(zone_t *zone, const entity_t *entity, const command_t *command)
{
    (void)command;
    reason_t refused = entity->flags & IS_PLAYER ? REASON_BAD_VALUE : refusal_for_target(entity);
    if (!refused)
        casts_interrupt(zone, entity, REASON_ORDERED);
    return refused;
}
