/* What a changed spawn table does to an NPC that exists. Both commands spare one that is in a fight. */
#include "common/base/geometry.h"
#include "zoneworker/rules/errand.h"
#include "zoneworker/rules/forms.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/walk.h"

static reason_t refusal_unless_at_rest(const entity_t *entity)
{
    if (entity->flags & IS_PLAYER)
        return REASON_BAD_VALUE;
    if (entity->state == STATE_HOMING)
        return REASON_HOMING;
    return entity->state == STATE_COMBAT ? REASON_IN_COMBAT : REASON_NONE;
}

reason_t command_retire(zone_t *zone, const entity_t *entity, const command_t *command)
{
    reason_t refused = entity->flags & IS_PRESENT ? refusal_unless_at_rest(entity) : REASON_UNKNOWN_ID;
    return refused ? refused : command_despawn(zone, entity, command);
}

static void take_form(zone_t *zone, const entity_t *npc, const command_t *command, uint16_t number)
{
    const template_t *template = &zone->settings->templates[number];
    bool was_unhurt = npc->hp == npc->max_hp;
    forms_put_back(zone, npc);
    if (number != npc->template)
        forms_take_template(zone, npc, number);
    entity_t *edited = entity_edit(zone, npc);
    edited->max_hp = command_option(command, OPTION_MAX_HP, template->max_hp);
    edited->hp = was_unhurt ? npc->max_hp : MIN(npc->hp, npc->max_hp);
    edited->level = (uint16_t)command_option(command, OPTION_LEVEL, template->level);
    SET_RARE(zone, npc, pack, (uint64_t)command_option(command, OPTION_PACK, 0));
    nearby_note_pack(zone, npc);
}

static void start_afresh(zone_t *zone, const entity_t *npc)
{
    entity_set_flags(zone, npc, HAS_ERRAND, false);
    errand_set_place(zone, npc, (point_t){0});
    SET_RARE(zone, npc, is_wandering, false);
    SET_RARE(zone, npc, pause_until, 0);
    SET_RARE(zone, npc, waker_id, 0);
    SET_RARE(zone, npc, route_point, 0);
    SET_RARE(zone, npc, left_route, false);
    walk_forget_turn(zone, npc);
}

/* The dead stay where they lie, and respawn at the new place. Returns whether it is a new one. */
static bool take_place(zone_t *zone, const entity_t *npc, const command_t *command)
{
    point_t place = {command->x, command->y, (int32_t)command_option(command, OPTION_Z, 0)};
    uint64_t instance = (uint64_t)command_option(command, OPTION_INSTANCE, 0);
    if (same_point(place, npc->origin) && instance == (npc->instance ^ RARE(zone, npc, instance_drift)))
        return false;
    input_option_t options[] = {{0, OPTION_Z, place.z}, {0, OPTION_INSTANCE, (int64_t)instance}};
    command_t move = {.x = place.x, .y = place.y, .options = options, .option_count = COUNT_OF(options)};
    if (npc->state != STATE_DEAD)
        command_move(zone, npc, &move);
    entity_edit(zone, npc)->origin = place;
    SET_RARE(zone, npc, instance_drift, npc->instance ^ instance);
    return true;
}

reason_t command_reassign(zone_t *zone, const entity_t *entity, const command_t *command)
{
    uint16_t template = (uint16_t)command_option(command, OPTION_TEMPLATE, 0);
    reason_t refused = zone->settings->templates[template].player ? REASON_BAD_VALUE : refusal_unless_at_rest(entity);
    if (refused)
        return refused;
    uint32_t radius = (uint32_t)(command_option(command, OPTION_WANDER_RADIUS, -1) + 1);
    uint32_t route = (uint32_t)(command_option(command, OPTION_ROUTE, -1) + 1);
    bool has_new_ways = template != entity->template || radius != RARE(zone, entity, own_wander_radius) ||
                        route != RARE(zone, entity, own_route);
    point_t home = home_of(zone, entity);
    take_form(zone, entity, command, template);
    SET_RARE(zone, entity, own_wander_radius, radius);
    SET_RARE(zone, entity, own_route, route);
    bool has_moved = take_place(zone, entity, command);
    if (has_moved || has_new_ways) {
        start_afresh(zone, entity);
        entity_edit(zone, entity)->home = has_moved ? entity->position : home;
    }
    send_event(zone, (event_t){EVENT_UPDATED, .id = entity->id});
    return REASON_NONE;
}
