#include "zoneworker/rules/errand.h"

#include "zoneworker/rules/refusals.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/walk.h"

void errand_set_place(zone_t *zone, const entity_t *npc, point_t place)
{
    SET_RARE(zone, npc, errand_x, place.x);
    SET_RARE(zone, npc, errand_y, place.y);
    SET_RARE(zone, npc, errand_z, place.z);
}

reason_t command_goto(zone_t *zone, const entity_t *entity, const command_t *command)
{
    const template_t *template = entity_template(zone, entity);
    point_t place = {command->x, command->y, (int32_t)command_option(command, OPTION_Z, entity->position.z)};
    if (template->player || template->movement == MOVEMENT_HOST)
        return REASON_BAD_VALUE;
    if (refusal_for_target(entity))
        return refusal_for_target(entity);
    if (!speed_of(zone, entity) || !walk_is_possible(zone, entity, place, template->path_limit))
        return REASON_NO_PATH;
    errand_set_place(zone, entity, place);
    walk_forget_turn(zone, entity);
    SET_RARE(zone, entity, is_wandering, false);
    SET_RARE(zone, entity, pause_until, 0);
    entity_set_flags(zone, entity, HAS_ERRAND, true);
    return REASON_NONE;
}

/* If the way has been lost since, as when the map changed, the errand ends where it stands, with no event. */
void errand_walk(zone_t *zone, const entity_t *npc)
{
    stride_t stride = stride_begin(zone, npc, speed_of(zone, npc));
    uint64_t limit = 2 * (uint64_t)entity_template(zone, npc)->path_limit;
    walk_result_t result = stride_to(zone, npc, &stride, errand_place(zone, npc), limit);
    stride_end(zone, npc, &stride);
    if (result == WALK_GOES_ON)
        return;
    errand_set_place(zone, npc, (point_t){0});
    entity_set_flags(zone, npc, HAS_ERRAND, false);
    if (result == WALK_ARRIVED)
        send_event(zone, (event_t){EVENT_ARRIVED, .id = npc->id});
    if (result == WALK_ARRIVED && npc->state == STATE_IDLE) {
        entity_edit(zone, npc)->home = npc->position;
        SET_RARE(zone, npc, left_route, RARE(zone, npc, left_route) || route_of(zone, npc));
    }
}
