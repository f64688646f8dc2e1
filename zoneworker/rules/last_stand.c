#include "zoneworker/rules/last_stand.h"

#include "zoneworker/rules/threat.h"

static tick_t swing_period(const template_t *template)
{
    return MAX(template->swing_every, 1);
}

/* At half its usual pace, it just keeps up. */
static tick_t worth_of_swing(const template_t *template)
{
    return 2 * swing_period(template);
}

/* The count begins with a blow that finds its swing overdue, so one that stands and trades blows keeps none. */
static bool is_counting(const zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    if (!template->last_stand || !template->swing_damage || !template->patience || template->health != HEALTH_BUILTIN ||
        npc->state != STATE_COMBAT || npc->flags & IS_PLAYER)
        return false;
    return RARE(zone, npc, hurt_at) || MAX(npc->swing_at, npc->since) < zone->now;
}

/* Only the clock of patience knows how much of the time before was held. Without it, a swing's time is owed at most. */
static tick_t time_before_first_blow(const zone_t *zone, const entity_t *npc)
{
    tick_t period = swing_period(entity_template(zone, npc)), clock = RARE(zone, npc, patience_clock);
    tick_t from = MAX(npc->since, npc->swing_at - MIN(npc->swing_at, period));
    tick_t overdue = npc->flags & IS_OTHERWISE_ENGAGED ? 0 : MIN(zone->now - from, period);
    return MAX(overdue, clock ? zone->now - MIN(clock - 1, zone->now) : 0);
}

/* A blow adds the time since the one before, within a bound: a pause in the fight is not owed. */
static tick_t count_with_blow(const zone_t *zone, const entity_t *npc, bool takes_health)
{
    const template_t *template = entity_template(zone, npc);
    tick_t hurt_at = RARE(zone, npc, hurt_at);
    tick_t time = hurt_at ? zone->now - MIN(hurt_at, zone->now) : time_before_first_blow(zone, npc);
    tick_t most = MAX(swing_period(template), takes_health ? template->patience : 0);
    return tick_after(RARE(zone, npc, hurt_for), MIN(time, most));
}

void last_stand_note_blow(zone_t *zone, const entity_t *npc)
{
    if (!is_counting(zone, npc))
        return;
    tick_t count = count_with_blow(zone, npc, true);
    SET_RARE_QUIETLY(zone, npc, hurt_for, count);
    SET_RARE_QUIETLY(zone, npc, hurt_at, zone->now);
}

void last_stand_note_attack(zone_t *zone, const entity_t *npc, int64_t damage)
{
    const template_t *template = entity_template(zone, npc);
    tick_t count = RARE(zone, npc, hurt_for);
    if (!RARE(zone, npc, hurt_at))
        return;
    if (count <= swing_period(template) || !template->swing_damage) {
        SET_RARE_QUIETLY(zone, npc, hurt_for, 0);
        SET_RARE_QUIETLY(zone, npc, hurt_at, 0);
        return;
    }
    wide_t worth = (wide_t)worth_of_swing(template) * (uint64_t)damage / (uint64_t) template->swing_damage;
    SET_RARE_QUIETLY(zone, npc, hurt_for, count - (tick_t)MIN(count, worth));
}

uint64_t last_stand_swings_owed(const zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    tick_t count = is_counting(zone, npc) ? count_with_blow(zone, npc, npc->hp > 1) : 0;
    return count && count >= template->patience ? (count - template->patience) / worth_of_swing(template) + 1 : 0;
}
