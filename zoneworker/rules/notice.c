/* Unprovoked fights: an idle NPC notices an enemy. */
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/seconds.h"

static bool is_time_to_look(const zone_t *zone)
{
    return zone->now % zone->settings->notice_every == 0;
}

bool rules_is_notice_tick(const zone_t *zone)
{
    return is_time_to_look(zone) || seconds_in_this_tick(zone);
}

tick_t rules_next_notice_tick(const zone_t *zone)
{
    tick_t every = zone->settings->notice_every;
    return MIN(tick_after(zone->now, every - zone->now % every), tick_of_next_second(zone));
}

/* Measured from where it stands, which for a wanderer is not its home. */
int32_t rules_idle_range(const zone_t *zone, const entity_t *npc)
{
    int64_t furthest = furthest_from_home(zone, npc);
    if (wanders(zone, npc))
        furthest += distance_between(npc->position, home_of(zone, npc));
    return is_available(npc->flags, npc->state) ? (int32_t)MIN(furthest, entity_template(zone, npc)->drop_distance)
                                                : -1;
}

/* Each level that it has over the other widens its radius, from a quarter of the usual to twice that. */
static sight_t sight_of(const zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    uint32_t range = (uint32_t)rules_idle_range(zone, npc);
    return (sight_t){.at_level_0 = template->aggro_radius + (int64_t) template->aggro_per_level * npc->level,
                     .per_level = template->aggro_per_level,
                     .least = template->aggro_radius / 4,
                     .most = MIN(2 * template->aggro_radius, range)};
}

static bool could_notice(const zone_t *zone, const entity_t *npc, slot_t slot)
{
    const view_t *other = &zone->views[slot];
    sight_t sight = sight_of(zone, npc);
    return can_sense(zone, npc, other, sight_radius(&sight, other->level)) && can_list(zone, npc, slot) &&
           can_get_to(zone, npc, slot);
}

/* The game checks line of sight, and answers with `threat`. */
static void report_everyone(zone_t *zone, const entity_t *npc)
{
    const slots_t *seen = hunt_all(zone, npc, sight_of(zone, npc), could_notice);
    for (size_t i = 0; i < seen->count; i++)
        send_event(zone, (event_t){EVENT_NOTICED, .id = npc->id, .other = zone->views[seen->at[i]].id});
    if (seen->count)
        hunt_again(zone, npc);
}

void rules_notice(zone_t *zone, const entity_t *npc)
{
    if (RARE(zone, npc, respawn_grace_until))
        return;
    bool confirms = entity_template(zone, npc)->confirm_aggro;
    if (confirms && !entity_template(zone, npc)->confirm_often ? !seconds_in_this_tick(zone) : !is_time_to_look(zone)) {
        hunt_again(zone, npc);
    } else if (confirms) {
        report_everyone(zone, npc);
    } else {
        slot_t nearest = hunt_nearest(zone, npc, sight_of(zone, npc), could_notice);
        if (nearest)
            listing_add(zone, npc, nearest, REASON_NOTICE, 0);
    }
}
