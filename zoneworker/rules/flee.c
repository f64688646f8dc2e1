#include "zoneworker/rules/flee.h"

#include "zoneworker/rules/casts.h"
#include "zoneworker/rules/chance.h"
#include "zoneworker/rules/effects.h"
#include "zoneworker/rules/refusals.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/walk.h"

/* An `until` of 0 ends it. */
static void flee_until(zone_t *zone, const entity_t *npc, tick_t until)
{
    effects_set(zone, npc, TIMER_flee_until, until);
    if (!until)
        return;
    casts_interrupt(zone, npc, REASON_FLEEING);
    entity_set_flags(zone, npc, HAS_ERRAND, false);
    SET_RARE(zone, npc, gives_up_at, 0);
    send_event(zone, (event_t){EVENT_FLEEING, .id = npc->id});
}

reason_t command_flee(zone_t *zone, const entity_t *entity, const command_t *command)
{
    if (entity->flags & IS_PLAYER)
        return REASON_BAD_VALUE;
    if (refusal_for_target(entity))
        return refusal_for_target(entity);
    if (entity->state != STATE_COMBAT)
        return REASON_NOT_IN_COMBAT;
    flee_until(zone, entity, command_until(zone, command));
    return REASON_NONE;
}

void flee_in_fear(zone_t *zone, const entity_t *npc)
{
    tick_t ticks = entity_template(zone, npc)->flee_for;
    SET_RARE(zone, npc, has_fled, true);
    if (ticks)
        flee_until(zone, npc, MAX(tick_after(zone->now, ticks), RARE(zone, npc, flee_until)));
}

void flee_run(zone_t *zone, const entity_t *npc)
{
    if (npc->flags & IS_CONTROLLED || entity_template(zone, npc)->movement == MOVEMENT_HOST)
        return;
    static const heading_t ways[] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    random_t chance = chance_for(zone, npc, CHANCE_FLEE);
    stride_t stride = stride_begin(zone, npc, speed_of(zone, npc));
    stride_away(zone, npc, &stride, zone->views[npc->target].position, ways[random_below(&chance, COUNT_OF(ways))]);
    stride_end(zone, npc, &stride);
}
