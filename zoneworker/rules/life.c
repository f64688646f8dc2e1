#include "zoneworker/rules/life.h"

#include "common/base/inline.h"
#include "zoneworker/rules/credit.h"
#include "zoneworker/rules/effects.h"
#include "zoneworker/rules/forms.h"
#include "zoneworker/rules/idle.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/references.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/walk.h"

/* Its row stays until the tick ends, to take the messages that are on their way. As one of the dead, it does nothing.
 */
static void depart(zone_t *zone, const entity_t *entity)
{
    if (!(entity->flags & IS_PRESENT))
        return;
    listing_leave_all(zone, entity, REASON_DESPAWNED);
    entity_set_state(zone, entity, STATE_DEAD);
    entity_set_flags(zone, entity, IS_PRESENT, false);
    send_event(zone, (event_t){EVENT_DESPAWNED, .id = entity->id});
}

reason_t command_spawn(zone_t *zone, const entity_t *entity, const command_t *command)
{
    uint16_t template_number = (uint16_t)command_option(command, OPTION_TEMPLATE, 0);
    const template_t *template = &zone->settings->templates[template_number];
    point_t position = {command->x, command->y, (int32_t)command_option(command, OPTION_Z, 0)};
    int64_t max_hp = command_option(command, OPTION_MAX_HP, template->max_hp);
    int64_t hp = command_option(command, OPTION_HP, max_hp);
    entity_t spawned = {
        .id = entity->id,
        .slot = entity->slot,
        .template = template_number,
        .flags = template->player ? IS_PRESENT | IS_PLAYER : IS_PRESENT,
        .faction = template->faction,
        .hp = MIN(hp, max_hp),
        .max_hp = max_hp,
        .level = (uint16_t)command_option(command, OPTION_LEVEL, template->level),
        .instance = (uint64_t)command_option(command, OPTION_INSTANCE, 0),
        .position = position,
        .home = position,
        .origin = position,
        .born = zone->now,
    };
    *entity_edit(zone, entity) = spawned;
    SET_RARE(zone, entity, pack, (uint64_t)command_option(command, OPTION_PACK, 0));
    SET_RARE(zone, entity, own_wander_radius, (uint32_t)(command_option(command, OPTION_WANDER_RADIUS, -1) + 1));
    SET_RARE(zone, entity, own_route, (uint32_t)(command_option(command, OPTION_ROUTE, -1) + 1));
    if (template->player)
        SET_RARE(zone, entity, client, command->client);
    if (command->other)
        references_set_owner(zone, entity, command->other, command->other_id);
    send_event(zone, (event_t){EVENT_SPAWNED, .id = entity->id});
    return REASON_NONE;
}

void rules_replace(zone_t *zone, const entity_t *entity)
{
    depart(zone, entity);
}

reason_t command_despawn(zone_t *zone, const entity_t *entity, const command_t *command)
{
    (void)command;
    depart(zone, entity);
    return REASON_NONE;
}

reason_t command_clear(zone_t *zone, const entity_t *entity, const command_t *command)
{
    return command_despawn(zone, entity, command);
}

static void change_instance(zone_t *zone, const entity_t *entity, uint64_t instance)
{
    if (!(entity->flags & IS_PLAYER))
        SET_RARE(zone, entity, instance_drift, RARE(zone, entity, instance_drift) ^ entity->instance ^ instance);
    entity_t *edited = entity_edit(zone, entity);
    edited->instance = instance;
    edited->home = entity->position;
    entity_set_flags(zone, entity, HAS_ERRAND, false);
    listing_leave_all(zone, entity, REASON_VANISHED);
    send_event(zone, (event_t){EVENT_UPDATED, .id = entity->id});
}

ALWAYS_INLINE reason_t command_move(zone_t *zone, const entity_t *entity, const command_t *command)
{
    int32_t z = (int32_t)command_option(command, OPTION_Z, entity->position.z);
    walk_jump(zone, entity, (point_t){command->x, command->y, z});
    idle_settle(zone, entity);
    const input_option_t *instance = command_find_option(command, OPTION_INSTANCE);
    if (instance && (uint64_t)instance->value != entity->instance)
        change_instance(zone, entity, (uint64_t)instance->value);
    return REASON_NONE;
}

void life_die(zone_t *zone, const entity_t *entity, uint64_t killer)
{
    tick_t respawn_after = entity->flags & IS_PLAYER ? 0 : entity_template(zone, entity)->respawn_after;
    entity_t *edited = entity_edit(zone, entity);
    edited->hp = 0;
    edited->until = respawn_after ? tick_after(zone->now, respawn_after) : 0;
    entity_set_state(zone, entity, STATE_DEAD);
    credit_announce_death(zone, entity, killer);
    listing_leave_all(zone, entity, REASON_DEAD);
    effects_end_with_fight(zone, entity);
}

reason_t command_kill(zone_t *zone, const entity_t *entity, const command_t *command)
{
    if (entity->state == STATE_DEAD)
        return REASON_DEAD;
    life_die(zone, entity, zone->views[command->other].id);
    return REASON_NONE;
}

static void come_back(zone_t *zone, const entity_t *entity, int64_t hp)
{
    forms_put_back(zone, entity);
    entity_t *edited = entity_edit(zone, entity);
    edited->hp = MIN(hp, entity->max_hp);
    edited->until = 0;
    entity_set_state(zone, entity, STATE_IDLE);
    credit_clear(zone, entity);
    tick_t grace = entity->flags & IS_PLAYER ? 0 : entity_template(zone, entity)->respawn_grace;
    effects_set(zone, entity, TIMER_respawn_grace_until, grace ? tick_after(zone->now, grace) : 0);
    send_event(zone, (event_t){EVENT_REVIVED, .id = entity->id});
}

reason_t command_revive(zone_t *zone, const entity_t *entity, const command_t *command)
{
    if (entity->state != STATE_DEAD)
        return REASON_NOT_DEAD;
    come_back(zone, entity, command_option(command, OPTION_HP, AMOUNT_MAX));
    return REASON_NONE;
}

void life_respawn(zone_t *zone, const entity_t *npc)
{
    walk_jump(zone, npc, npc->origin);
    SET_RARE(zone, npc, route_point, 0);
    SET_RARE(zone, npc, left_route, false);
    if (RARE(zone, npc, instance_drift))
        change_instance(zone, npc, npc->instance ^ RARE(zone, npc, instance_drift));
    come_back(zone, npc, AMOUNT_MAX);
    idle_settle(zone, npc);
}
