/* Unprovoked fights: an idle NPC notices an enemy. */
#include "zoneworker/rules/homing.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/seconds.h"
#include "zoneworker/tables/hunt.h"

static bool is_time_to_look(const world_t *world)
{
    return world->now % world->settings->notice_every == 0;
}

bool rules_is_notice_tick(const world_t *world)
{
    return world->near.hunting && (is_time_to_look(world) || seconds_in_this_tick(world));
}

tick_t rules_next_notice_tick(const world_t *world)
{
    tick_t every = world->settings->notice_every;
    return MIN(tick_after(world->now, every - world->now % every), tick_of_next_second(world));
}

static uint32_t radius_for(const template_t *template, int level, int other_level)
{
    int64_t radius = template->aggro_radius + (int64_t) template->aggro_per_level * (level - other_level);
    return (uint32_t)MAX(template->aggro_radius / 4, MIN(radius, 2 * (int64_t) template->aggro_radius));
}

static bool could_notice(const world_t *world, const entity_t *npc, slot_t slot)
{
    const view_t *other = &world->views[slot];
    return !(other->flags & IS_HIDDEN) &&
           is_within(npc, other, radius_for(entity_template(world, npc), npc->level, other->level)) &&
           can_list(world, npc, slot) && can_get_to(world, npc, slot);
}

/* The game checks line of sight, and answers with `threat`. */
static void report_everyone(world_t *world, const entity_t *npc)
{
    const slots_t *seen = hunt_all(world, npc, could_notice);
    for (size_t i = 0; i < seen->count; i++)
        world_emit(world, (event_t){EVENT_NOTICED, .id = npc->id, .other = world->views[seen->at[i]].id});
    if (seen->count)
        hunt_again(world, npc);
}

void rules_notice(world_t *world, const entity_t *npc)
{
    bool confirms = entity_template(world, npc)->confirm_aggro;
    if (confirms ? !seconds_in_this_tick(world) : !is_time_to_look(world)) {
        hunt_again(world, npc);
    } else if (confirms) {
        report_everyone(world, npc);
    } else {
        slot_t nearest = hunt_nearest(world, npc, could_notice);
        if (nearest)
            listing_add(world, npc, nearest, REASON_NOTICE, 0);
    }
}
