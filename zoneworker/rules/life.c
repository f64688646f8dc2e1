#include "zoneworker/rules/life.h"

#include "zoneworker/rules/credit.h"
#include "zoneworker/rules/effects.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/rules.h"

/* Its row stays until the tick ends, to take the messages that are on their way. As one of the dead, it does nothing.
 */
static void depart(world_t *world, const entity_t *entity)
{
    if (!(entity->flags & IS_PRESENT))
        return;
    listing_leave_all(world, entity, REASON_DESPAWNED);
    entity_set_state(world, entity, STATE_DEAD);
    entity_set_flags(world, entity, IS_PRESENT, false);
    world_emit(world, (event_t){EVENT_DESPAWNED, .id = entity->id});
}

void life_spawn(world_t *world, const command_t *command)
{
    if (command->replaced)
        depart(world, world_entity_in(world, command->replaced));
    uint16_t template_number = (uint16_t)command_option(world, command, OPTION_TEMPLATE, 0);
    const template_t *template = &world->settings->templates[template_number];
    point_t position = {command->x, command->y, (int32_t)command_option(world, command, OPTION_Z, 0)};
    int64_t max_hp = command_option(world, command, OPTION_MAX_HP, template->max_hp);
    int64_t hp = command_option(world, command, OPTION_HP, max_hp);
    const entity_t *entity =
        world_add(world, &(entity_t){
                             .id = command_id(world, command),
                             .slot = command->slot,
                             .template = template_number,
                             .flags = template->player ? IS_PRESENT | IS_PLAYER : IS_PRESENT,
                             .faction = template->faction,
                             .hp = MIN(hp, max_hp),
                             .max_hp = max_hp,
                             .level = (uint16_t)command_option(world, command, OPTION_LEVEL, template->level),
                             .instance = (uint64_t)command_option(world, command, OPTION_INSTANCE, 0),
                             .position = position,
                             .home = position,
                             .origin = position,
                             .born = world->now,
                         });
    entity_edit(world, entity);
    if (command_option(world, command, OPTION_PACK, 0))
        entity_edit_rare(world, entity)->pack = (uint64_t)command_option(world, command, OPTION_PACK, 0);
    if (command->other)
        effects_set_owner(world, entity, command->other, (uint64_t)command_option(world, command, OPTION_OWNER, 0));
    world_emit(world, (event_t){EVENT_SPAWNED, .id = entity->id});
}

reason_t life_despawn(world_t *world, const entity_t *entity, const command_t *command)
{
    (void)command;
    depart(world, entity);
    return REASON_NONE;
}

/* A `clear` spares whoever is spawned after it. */
void rules_clear(world_t *world, const entity_t *entity)
{
    uint32_t after = input_cleared_after(world->input, entity->flags & IS_PLAYER, entity->instance, UINT32_MAX);
    if (!after)
        return;
    world->cause = after - 1;
    if (entity->born < world->now ||
        input_holder(world->input, directory_find(&world->directory, entity->id), world->cause) == entity->slot)
        depart(world, entity);
}

static void change_instance(world_t *world, const entity_t *entity, uint64_t instance)
{
    if (!(entity->flags & IS_PLAYER))
        entity_edit_rare(world, entity)->instance_drift ^= entity->instance ^ instance;
    entity_t *edited = entity_edit(world, entity);
    edited->instance = instance;
    edited->home = entity->position;
    listing_leave_all(world, entity, REASON_VANISHED);
}

reason_t life_move(world_t *world, const entity_t *entity, const command_t *command)
{
    int32_t z = (int32_t)command_option(world, command, OPTION_Z, entity->position.z);
    entity_set_position(world, entity, (point_t){command->x, command->y, z});
    const input_option_t *instance = command_find_option(world->input, command, OPTION_INSTANCE);
    if (instance && (uint64_t)instance->value != entity->instance)
        change_instance(world, entity, (uint64_t)instance->value);
    return REASON_NONE;
}

static void take_template(world_t *world, const entity_t *entity, uint16_t number)
{
    const template_t *template = &world->settings->templates[number];
    entity_t *edited = entity_edit(world, entity);
    edited->template = number;
    edited->max_hp = template->max_hp;
    edited->level = (uint16_t) template->level;
    edited->faction = template->faction;
    if (entity->flags & (HAS_OWN_SPEED | HAS_OWN_THREAT_MULT)) {
        rare_t *rare = entity_edit_rare(world, entity);
        rare->speed = rare->threat_mult = 0;
        entity_set_flags(world, entity, HAS_OWN_SPEED | HAS_OWN_THREAT_MULT, false);
    }
}

/* A value that differs from the old template's was set on purpose, and stays. One that was at full health stays so. */
void rules_retune(world_t *world, const entity_t *entity, const inherited_t *was)
{
    const template_t *template = entity_template(world, entity);
    int64_t max_hp = entity->max_hp == was->max_hp ? template->max_hp : entity->max_hp;
    uint16_t level = entity->level == was->level ? (uint16_t) template->level : entity->level;
    uint8_t faction = entity->faction == was->faction ? template->faction : entity->faction;
    if (max_hp == entity->max_hp && level == entity->level && faction == entity->faction)
        return;
    entity_t *edited = entity_edit(world, entity);
    edited->hp = entity->hp == entity->max_hp ? max_hp : MIN(entity->hp, max_hp);
    edited->max_hp = max_hp;
    edited->level = level;
    edited->faction = faction;
}

static void update_rare_state(world_t *world, const entity_t *entity, const command_t *command)
{
    if (command_has(world, command, OPTION_SPEED)) {
        entity_edit_rare(world, entity)->speed = (uint32_t)command_option(world, command, OPTION_SPEED, 0);
        entity_set_flags(world, entity, HAS_OWN_SPEED, true);
    }
    if (command_has(world, command, OPTION_THREAT_MULT)) {
        entity_edit_rare(world, entity)->threat_mult = (uint32_t)command_option(world, command, OPTION_THREAT_MULT, 0);
        entity_set_flags(world, entity, HAS_OWN_THREAT_MULT, true);
    }
    if (command_has(world, command, OPTION_OWNER))
        effects_set_owner(world, entity, command->other, (uint64_t)command_option(world, command, OPTION_OWNER, 0));
}

reason_t life_update(world_t *world, const entity_t *entity, const command_t *command)
{
    uint16_t template = (uint16_t)command_option(world, command, OPTION_TEMPLATE, entity->template);
    if (entity->state == STATE_DEAD)
        return REASON_DEAD;
    if (world->settings->templates[template].player != entity_template(world, entity)->player ||
        command->other == entity->slot)
        return REASON_BAD_VALUE;
    if (command_has(world, command, OPTION_TEMPLATE))
        take_template(world, entity, template);
    entity_t *edited = entity_edit(world, entity);
    edited->max_hp = command_option(world, command, OPTION_MAX_HP, entity->max_hp);
    int64_t hp = command_option(world, command, OPTION_HP, entity->hp);
    edited->hp = MIN(hp, entity->max_hp);
    edited->level = (uint16_t)command_option(world, command, OPTION_LEVEL, entity->level);
    edited->faction = (uint8_t)command_option(world, command, OPTION_FACTION, entity->faction);
    entity_set_flags(world, entity, IS_HIDDEN,
                     command_option(world, command, OPTION_HIDDEN, entity->flags & IS_HIDDEN));
    update_rare_state(world, entity, command);
    return REASON_NONE;
}

void life_die(world_t *world, const entity_t *entity, uint64_t killer)
{
    tick_t respawn_after = entity->flags & IS_PLAYER ? 0 : entity_template(world, entity)->respawn_after;
    entity_t *edited = entity_edit(world, entity);
    edited->hp = 0;
    edited->until = respawn_after ? tick_after(world->now, respawn_after) : 0;
    entity_set_state(world, entity, STATE_DEAD);
    credit_announce_death(world, entity, killer);
    listing_leave_all(world, entity, REASON_DEAD);
    effects_end_with_fight(world, entity);
}

reason_t life_kill(world_t *world, const entity_t *entity, const command_t *command)
{
    if (entity->state == STATE_DEAD)
        return REASON_DEAD;
    life_die(world, entity, world->views[command->other].id);
    return REASON_NONE;
}

static void come_back(world_t *world, const entity_t *entity, int64_t hp)
{
    entity_t *edited = entity_edit(world, entity);
    edited->hp = MIN(hp, entity->max_hp);
    edited->until = 0;
    entity_set_state(world, entity, STATE_IDLE);
    credit_clear(world, entity);
    world_emit(world, (event_t){EVENT_REVIVED, .id = entity->id});
}

reason_t life_revive(world_t *world, const entity_t *entity, const command_t *command)
{
    if (entity->state != STATE_DEAD)
        return REASON_NOT_DEAD;
    come_back(world, entity, command_option(world, command, OPTION_HP, entity->max_hp));
    return REASON_NONE;
}

void life_respawn(world_t *world, const entity_t *npc)
{
    entity_set_position(world, npc, npc->origin);
    if (entity_rare(world, npc)->instance_drift)
        change_instance(world, npc, npc->instance ^ entity_rare(world, npc)->instance_drift);
    come_back(world, npc, npc->max_hp);
}
