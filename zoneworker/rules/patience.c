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
    SET_RARE_QUIETLY(zone, npc, patience_clock, 0);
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
    bool is_held = npc->flags & IS_OTHERWISE_ENGAGED;
    if (is_held)
        entity_edit(zone, npc); /* so that it thinks, and holds its clocks */
    if (!is_unanswered(zone, npc, source)) {
        if (!is_held)
            stop_clock(zone, npc);
        return;
    }
    if (!RARE(zone, npc, patience_clock))
        SET_RARE_QUIETLY(zone, npc, patience_clock, zone->now + 1);
    if (has_waited(zone, npc, template->patience) && !(npc->flags & IS_IMPATIENT)) {
        entity_set_flags(zone, npc, IS_IMPATIENT, true);
        send_event(zone, (event_t){EVENT_IMPATIENT, .id = npc->id});
    }
    if (has_waited(zone, npc, template->patience_limit))
        SET_RARE(zone, npc, is_kited, true);
}

void patience_note_attempt(zone_t *zone, const entity_t *npc)
{
    grace_renew_by_fighting(zone, npc);
    if (npc->rare && zone->settings->corrected.attacks_restart_the_wait)
        SET_RARE(zone, npc, gives_up_at, 0);
}

void patience_note_attack(zone_t *zone, const entity_t *npc, int64_t damage)
{
    patience_note_attempt(zone, npc);
    if (!npc->rare)
        return;
    stop_clock(zone, npc);
    last_stand_note_attack(zone, npc, damage);
}

bool patience_hold(zone_t *zone, const entity_t *npc)
{
    if (!(npc->flags & IS_OTHERWISE_ENGAGED))
        return false;
    tick_t clock = RARE(zone, npc, patience_clock), hurt_at = RARE(zone, npc, hurt_at);
    if (clock)
        SET_RARE_QUIETLY(zone, npc, patience_clock, tick_after(clock, 1));
    if (hurt_at)
        SET_RARE_QUIETLY(zone, npc, hurt_at, tick_after(hurt_at, 1));
    return clock || hurt_at;
}

/* 0 says that a clock stands. */
static tick_t set_back(tick_t clock, tick_t span)
{
    return clock ? clock - MIN(span, clock - 1) : 0;
}

void patience_count_held(zone_t *zone, const entity_t *npc, tick_t span)
{
    SET_RARE(zone, npc, patience_clock, set_back(RARE(zone, npc, patience_clock), span));
    SET_RARE(zone, npc, hurt_at, set_back(RARE(zone, npc, hurt_at), span));
}
