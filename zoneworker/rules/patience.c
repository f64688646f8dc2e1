#include "zoneworker/rules/patience.h"

#include "zoneworker/rules/grace.h"
#include "zoneworker/rules/last_stand.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/reach.h"

static bool is_unanswered(const zone_t *zone, const entity_t *npc, slot_t source)
{
    slot_t enemy = npc->target ? npc->target : source;
    if (!can_strike(zone, npc, &zone->views[enemy]) || ranks_is_spared(zone, npc, enemy))
        return true;
    uint32_t index = npc->flags & HAS_MARKS ? hates_find(zone, npc, enemy) : NOT_LISTED;
    return index < npc->hate_count && ranks_is_unreachable(zone, npc, index);
}

static void stop_clock(zone_t *zone, const entity_t *npc)
{
    if (!RARE(zone, npc, patience_clock))
        return;
    SET_RARE(zone, npc, patience_clock, 0);
    if (npc->flags & IS_IMPATIENT)
        send_event(zone, (event_t){EVENT_UPDATED, .id = npc->id});
    entity_set_flags(zone, npc, IS_IMPATIENT, false);
}

tick_t patience_reaches(const zone_t *zone, const entity_t *npc, tick_t span)
{
    tick_t clock = RARE(zone, npc, patience_clock);
    return clock && span ? tick_after(clock - 1, span) : 0;
}

static bool has_waited(const zone_t *zone, const entity_t *npc, tick_t span)
{
    return span && patience_reaches(zone, npc, span) <= zone->now;
}

void patience_note_blow(zone_t *zone, const entity_t *npc, slot_t source)
{
    const template_t *template = entity_template(zone, npc);
    if (npc->flags & IS_OTHERWISE_ENGAGED)
        return;
    if (!is_unanswered(zone, npc, source)) {
        stop_clock(zone, npc);
        return;
    }
    if (!RARE(zone, npc, patience_clock))
        SET_RARE(zone, npc, patience_clock, zone->now + 1);
    if (has_waited(zone, npc, template->patience) && !(npc->flags & IS_IMPATIENT)) {
        entity_set_flags(zone, npc, IS_IMPATIENT, true);
        send_event(zone, (event_t){EVENT_IMPATIENT, .id = npc->id});
    }
    if (has_waited(zone, npc, template->patience_limit))
        SET_RARE(zone, npc, is_kited, true);
}

static void note_answer(zone_t *zone, const entity_t *npc)
{
    grace_renew_by_fighting(zone, npc);
    if (!npc->rare)
        return;
    stop_clock(zone, npc);
    if (zone->settings->corrected.attacks_restart_the_wait)
        SET_RARE(zone, npc, gives_up_at, 0);
}

void patience_note_swing(zone_t *zone, const entity_t *npc)
{
    note_answer(zone, npc);
    if (npc->rare)
        last_stand_note_swing(zone, npc);
}

void patience_note_attack(zone_t *zone, const entity_t *npc)
{
    note_answer(zone, npc);
    last_stand_settle(zone, npc);
}

bool patience_hold(zone_t *zone, const entity_t *npc)
{
    tick_t clock = npc->flags & IS_OTHERWISE_ENGAGED ? RARE(zone, npc, patience_clock) : 0;
    if (clock)
        SET_RARE(zone, npc, patience_clock, tick_after(clock, 1));
    return clock;
}
