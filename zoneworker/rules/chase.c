#include "zoneworker/rules/chase.h"

#include "zoneworker/rules/listing.h"
#include "zoneworker/tables/send.h"

/* To the nearest hundredth; halves go away from the start. */
static int32_t part_way(int32_t from, int32_t to, int64_t travel, int64_t distance)
{
    int64_t moved = (llabs((int64_t)to - from) * travel + distance / 2) / distance;
    return (int32_t)(to < from ? from - moved : from + moved);
}

void chase_step(world_t *world, const entity_t *npc, point_t goal, uint32_t short_by)
{
    point_t from = npc->position;
    int64_t distance = root_of(distance_squared(from, goal));
    int64_t step = speed_of(world, npc) * world->settings->tick_us / SECOND_US;
    int64_t travel = MIN(step, distance - short_by);
    if (travel > 0)
        entity_set_position(world, npc,
                            (point_t){part_way(from.x, goal.x, travel, distance),
                                      part_way(from.y, goal.y, travel, distance),
                                      part_way(from.z, goal.z, travel, distance)});
}

static tick_t swing(world_t *world, const entity_t *npc)
{
    const template_t *template = entity_template(world, npc);
    if (!template->swing_damage)
        return TICK_NEVER;
    if (npc->swing_at <= world->now) {
        entity_edit_quietly(world, npc)->swing_at = tick_after(world->now, MAX(template->swing_every, 1));
        /* Even if the swing is refused, or it would forget an immune target and notice it again in a loop. */
        hates_edit(world, npc, hates_find(world, npc, npc->target))->kept = world->now;
        send_to(world, npc, npc->target, (message_t){.kind = MESSAGE_SWING, .amount = template->swing_damage});
    }
    return npc->swing_at;
}

tick_t chase_target(world_t *world, const entity_t *npc)
{
    const template_t *template = entity_template(world, npc);
    const view_t *target = &world->views[npc->target];
    if (npc->flags & (IS_STUNNED | IS_INCAPACITATED))
        return TICK_NEVER;
    if (is_within(npc, target, template->reach))
        return swing(world, npc);
    if (npc->flags & IS_ROOTED || template->movement == MOVEMENT_HOST)
        return TICK_NEVER;
    chase_step(world, npc, target->position, template->reach);
    return is_within(npc, target, template->reach) ? swing(world, npc) : world->now + 1;
}
