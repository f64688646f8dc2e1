#include "zoneworker/rules/last_stand.h"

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
    return RARE(zone, npc, hurt_at) ||
           (MAX(npc->swing_at, npc->since) < zone->now && !(npc->flags & IS_OTHERWISE_ENGAGED));
}

/* A blow adds the time since the one before, but no more than a swing takes: a pause in the fight is not owed. */
static tick_t count_with_blow(const zone_t *zone, const entity_t *npc)
{
    tick_t period = swing_period(entity_template(zone, npc));
    tick_t hurt_at = RARE(zone, npc, hurt_at);
    tick_t from = hurt_at ? hurt_at : MAX(npc->since, npc->swing_at - MIN(npc->swing_at, period));
    return tick_after(RARE(zone, npc, hurt_for), npc->flags & IS_OTHERWISE_ENGAGED ? 0 : MIN(zone->now - from, period));
}

void last_stand_note_blow(zone_t *zone, const entity_t *npc)
{
    if (!is_counting(zone, npc))
        return;
    tick_t count = count_with_blow(zone, npc);
    SET_RARE(zone, npc, hurt_for, count);
    SET_RARE(zone, npc, hurt_at, zone->now);
}

void last_stand_settle(zone_t *zone, const entity_t *npc)
{
    if (!RARE(zone, npc, hurt_at))
        return;
    SET_RARE(zone, npc, hurt_for, 0);
    SET_RARE(zone, npc, hurt_at, 0);
}

void last_stand_note_swing(zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    tick_t count = RARE(zone, npc, hurt_for);
    if (count <= swing_period(template))
        last_stand_settle(zone, npc);
    else
        SET_RARE(zone, npc, hurt_for, count - MIN(count, worth_of_swing(template)));
}

uint64_t last_stand_swings_owed(const zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    tick_t count = is_counting(zone, npc) ? count_with_blow(zone, npc) : 0;
    return count && count >= template->patience ? (count - template->patience) / worth_of_swing(template) + 1 : 0;
}
