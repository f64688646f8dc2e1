/* What happens to an entity as time passes, and the combat flag that holds some of it back. */
#include "zoneworker/rules/cooldowns.h"
#include "zoneworker/rules/effects.h"
#include "zoneworker/rules/homing.h"
#include "zoneworker/rules/life.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/redirects.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/seconds.h"
#include "zoneworker/rules/threat.h"

static bool regenerates(const zone_t *zone, const entity_t *entity)
{
    const template_t *template = entity_template(zone, entity);
    return template->regen_percent && template->health == HEALTH_BUILTIN && entity->hp < entity->max_hp &&
           entity->state != STATE_DEAD && !(entity->flags & IS_IN_COMBAT);
}

static void regenerate(zone_t *zone, const entity_t *entity)
{
    int64_t each_second = threat_scaled(entity->max_hp, entity_template(zone, entity)->regen_percent, PERCENT_ALL);
    for (int64_t seconds = seconds_in_this_tick(zone); seconds > 0 && entity->hp < entity->max_hp; seconds--)
        entity_set_hp(zone, entity, MIN(entity->max_hp, entity->hp + MAX(each_second, 1)));
}

void rules_timers(zone_t *zone, const entity_t *entity)
{
    if (entity->rare) {
        effects_expire(zone, entity);
        cooldowns_finish(zone, entity);
        redirects_expire(zone, entity);
    }
    if (entity->flags & HAS_MARKS)
        ranks_expire_marks(zone, entity);
    if (regenerates(zone, entity))
        regenerate(zone, entity);
    if (!entity->until || entity->until > zone->now)
        return;
    if (entity->state == STATE_DEAD)
        life_respawn(zone, entity);
    else
        homing_put_home(zone, entity);
}

tick_t rules_next_timer(const zone_t *zone, const entity_t *entity)
{
    tick_t next = entity->until ? entity->until : TICK_NEVER;
    if (entity->flags & HAS_MARKS)
        return zone->now + 1;
    if (entity->rare) {
        tick_t expiry = effects_next_expiry(zone, entity);
        tick_t ready = cooldowns_next_ready(zone, entity);
        tick_t shared_until = redirects_next_expiry(zone, entity);
        next = MIN(MIN(next, shared_until), MIN(expiry, ready));
    }
    return regenerates(zone, entity) ? MIN(next, tick_of_next_second(zone)) : next;
}

void rules_update_combat_flag(zone_t *zone, const entity_t *entity)
{
    bool in_combat = entity->hate_count || entity->hater_count;
    if (in_combat == ((entity->flags & IS_IN_COMBAT) != 0))
        return;
    entity_set_flags(zone, entity, IS_IN_COMBAT, in_combat);
    cooldowns_turn(zone, entity);
    send_event(zone, (event_t){EVENT_COMBAT, .id = entity->id, .value = in_combat});
}
