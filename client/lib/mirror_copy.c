#include "client/lib/mirror_copy.h"

#include "common/base/geometry.h"

#include <stdio.h>
#include <string.h>

/* What the cluster's legs promise. */
enum { DRIFT_MAX = AGRO_UNIT / 2 };

/* A chase may make for a place beside its target, which no dump names, so a guess at one is good only this far. */
enum { GUESSED_CHASE_MAX = AGRO_UNIT };

__extension__ typedef unsigned __int128 product_t;

static point_t position_at(const lib_copy_t *copy, lib_moment_t now)
{
    uint64_t now_us = now.tick * now.tick_us + now.into_us;
    uint64_t since_us = copy->leg_since * now.tick_us;
    if (!copy->leg_speed || now_us < since_us)
        return copy->from;
    int64_t distance = distance_between(copy->from, copy->to);
    product_t travel = (product_t)copy->leg_speed * (now_us - since_us) / AGRO_SECOND;
    return point_along(copy->from, copy->to, (int64_t)MIN(travel, (product_t)distance), distance);
}

static point_t position_before(const lib_copy_t *copy, uint64_t tick, uint64_t tick_us)
{
    return position_at(copy, (lib_moment_t){tick, 0, tick_us});
}

static uint64_t seconds_before(uint64_t tick, uint64_t tick_us)
{
    return tick ? (tick - 1) * tick_us / AGRO_SECOND : 0;
}

/* Regeneration makes no event, so this follows its rule. */
static uint64_t health_before(const lib_copy_t *copy, uint64_t tick, uint64_t tick_us)
{
    const agro_mirrored_t *shown = &copy->shown;
    if (!copy->regen_percent || shown->combat || shown->state == AGRO_STATE_DEAD || tick <= copy->hp_before)
        return copy->hp;
    product_t each_second = MAX((product_t)shown->max_hp * copy->regen_percent / PERCENT_ALL, 1);
    uint64_t seconds = seconds_before(tick, tick_us) - seconds_before(copy->hp_before, tick_us);
    return (uint64_t)MIN(copy->hp + each_second * seconds, shown->max_hp);
}

static void set_home(lib_copy_t *copy, point_t home)
{
    copy->shown.home_x = home.x;
    copy->shown.home_y = home.y;
    copy->shown.home_z = home.z;
}

/* An idle NPC's home is where it stands, unless it wanders. */
static bool is_at_home(const lib_copy_t *copy)
{
    return copy->shown.player || (copy->shown.state == AGRO_STATE_IDLE && !copy->wanders);
}

static bool begin_leg(lib_copy_t *copy, const agro_event_t *event, uint64_t tick, uint64_t tick_us)
{
    bool was_guessed = copy->is_leg_guessed;
    point_t to = {(int32_t)event->x, (int32_t)event->y, (int32_t)event->z};
    uint32_t speed = event->kind == AGRO_EVENT_LEG ? event->speed : 0;
    copy->from = speed ? position_before(copy, tick, tick_us) : to;
    copy->to = to;
    copy->leg_speed = speed;
    copy->leg_since = tick;
    copy->has_heard_leg = true;
    copy->is_leg_guessed = false;
    return was_guessed && speed;
}

/* A dump has put it further on than this leg's start, so only the leg's end and speed are news. */
void lib_copy_hear_late(lib_copy_t *copy, const agro_event_t *event, uint64_t tick, uint64_t tick_us)
{
    if (event->kind != AGRO_EVENT_LEG)
        return;
    lib_copy_t dumped = *copy;
    begin_leg(copy, event, tick, tick_us);
    if (dumped.leg_since > tick) {
        copy->from = dumped.from;
        copy->leg_since = dumped.leg_since;
    }
}

/* A goto, which makes no event, may have moved a wanderer's home. */
static bool start_fight(lib_copy_t *npc, uint64_t tick, uint64_t tick_us)
{
    bool is_home_unsure = npc->shown.state == AGRO_STATE_IDLE && npc->wanders;
    if (is_at_home(npc))
        set_home(npc, position_before(npc, tick, tick_us));
    npc->shown.state = AGRO_STATE_COMBAT;
    return is_home_unsure;
}

static void hear_of_temper(lib_copy_t *copy, const agro_event_t *event, const agro_world_t *world)
{
    if (event->kind == AGRO_EVENT_CASTING && event->ability < world->ability_count)
        snprintf(copy->casting, sizeof copy->casting, "%s", world->abilities[event->ability]);
    else if (event->kind == AGRO_EVENT_CAST || event->kind == AGRO_EVENT_INTERRUPTED)
        copy->casting[0] = '\0';
    else if (event->kind == AGRO_EVENT_IMPATIENT)
        copy->shown.impatient = true;
}

bool lib_copy_hear(lib_copy_t *copy, const agro_event_t *event, uint64_t tick, const agro_world_t *world)
{
    agro_mirrored_t *shown = &copy->shown;
    uint64_t tick_us = world->tick_us;
    hear_of_temper(copy, event, world);
    copy->hp = health_before(copy, tick + 1, tick_us);
    copy->hp_before = tick + 1;
    switch (event->kind) {
    case AGRO_EVENT_MOVED:
    case AGRO_EVENT_PLAYER_MOVED:
    case AGRO_EVENT_LEG:
        return begin_leg(copy, event, tick, tick_us);
    case AGRO_EVENT_ARRIVED: /* it has a new home, and a patrol that has left its route may now wander */
        return shown->state == AGRO_STATE_IDLE;
    case AGRO_EVENT_UPDATED:
        return true;
    case AGRO_EVENT_DAMAGED:
    case AGRO_EVENT_HEALED:
        copy->hp = (uint64_t)event->hp;
        return false;
    case AGRO_EVENT_LISTED:
        return !shown->player && start_fight(copy, tick, tick_us);
    case AGRO_EVENT_DROPPED:
        shown->target = shown->target == event->other ? 0 : shown->target;
        return !shown->player && shown->leash_radius == 0; /* with homing=none it goes idle without an event */
    case AGRO_EVENT_TARGET:
        shown->target = event->target;
        return false;
    case AGRO_EVENT_COMBAT:
        shown->combat = event->on != 0;
        if (shown->player && shown->state != AGRO_STATE_DEAD)
            shown->state = shown->combat ? AGRO_STATE_COMBAT : AGRO_STATE_IDLE;
        return false;
    case AGRO_EVENT_HOMING:
        if (is_at_home(copy))
            set_home(copy, position_before(copy, tick, tick_us));
        shown->state = AGRO_STATE_HOMING;
        return false;
    case AGRO_EVENT_HOME:
        shown->state = AGRO_STATE_IDLE;
        copy->hp = (uint64_t)event->hp;
        return false;
    case AGRO_EVENT_DIED:
        shown->state = AGRO_STATE_DEAD;
        copy->hp = 0;
        return false;
    case AGRO_EVENT_REVIVED: /* perhaps with less than all its health */
        shown->state = AGRO_STATE_IDLE;
        copy->hp = shown->max_hp;
        return true;
    default:
        return false;
    }
}

/* A dump ends a chase's leg at the next corner, or if there is none at the target's own place. */
static bool ends_at_target(const agro_entity_t *entity, int64_t leg_length)
{
    if (entity->state != AGRO_STATE_COMBAT || entity->has_errand)
        return false;
    for (size_t i = 0; i < entity->hates_count; i++) {
        const agro_entry_t *entry = entity->hates[i];
        if (entry->id == entity->target)
            return !entry->out_of_sight && entry->distance <= (uint64_t)leg_length + 1 &&
                   entry->distance + 1 >= (uint64_t)leg_length;
    }
    return false;
}

/* A chase stops short of its target. A dump shows no leg for a fighter that flees, or that has only just come
 * within reach, though its leg may go on. Unless it was standing there before, that guess is over at once. */
static void guess_leg(lib_copy_t *copy, const agro_entity_t *entity, bool has_stood)
{
    point_t goal = {entity->leg_x, entity->leg_y, entity->leg_z};
    int64_t distance = distance_between(copy->from, goal);
    int64_t short_by = ends_at_target(entity, distance) ? entity->reach : 0;
    copy->to = point_along(copy->from, goal, MAX(distance - short_by, 0), distance);
    copy->leg_speed = entity->leg_speed;
    copy->is_leg_guessed = entity->leg_speed || (!entity->player && entity->state == AGRO_STATE_COMBAT && !has_stood);
}

uint64_t lib_copy_guess_ends(const lib_copy_t *copy, uint64_t tick_us)
{
    if (!copy->is_leg_guessed)
        return UINT64_MAX;
    int64_t length = distance_between(copy->from, copy->to);
    if (copy->shown.state == AGRO_STATE_COMBAT)
        length = MIN(length, GUESSED_CHASE_MAX);
    uint64_t us = copy->leg_speed ? (uint64_t)length * AGRO_SECOND / copy->leg_speed : 0;
    return copy->leg_since + us / tick_us + 1;
}

/* The next leg starts from where the last one has put it, so a leg that is still right is left alone. Returns whether
 * it was. */
static bool load_position(lib_copy_t *copy, const agro_entity_t *entity, uint64_t next_tick, uint64_t tick_us,
                          bool follows_legs)
{
    point_t at = {entity->x, entity->y, entity->z};
    bool is_right =
        copy->is_known && within(position_before(copy, next_tick, tick_us), at, copy->leg_speed ? DRIFT_MAX : 0);
    if (is_right && copy->has_heard_leg)
        return true;
    copy->from = at;
    copy->leg_since = next_tick;
    if (follows_legs && !copy->has_heard_leg)
        guess_leg(copy, entity, is_right && !copy->leg_speed);
    return is_right;
}

static uint32_t slow_factor_of(const agro_entity_t *entity)
{
    return entity->slow_until ? entity->slow_factor : AGRO_TIMES_ONE;
}

static bool shows_the_same(const lib_copy_t *copy, const agro_entity_t *entity)
{
    const agro_mirrored_t *shown = &copy->shown;
    return shown->instance == entity->instance && shown->target == entity->target && shown->state == entity->state &&
           shown->player == entity->player && shown->combat == entity->combat && shown->max_hp == entity->max_hp &&
           shown->level == entity->level && shown->speed == entity->speed && shown->reach == entity->reach &&
           shown->leash_radius == entity->leash_radius && shown->drop_distance == entity->drop_distance &&
           strcmp(copy->template_name, entity->template_name) == 0 && strcmp(copy->faction, entity->faction) == 0 &&
           strcmp(copy->map, entity->map) == 0 && strcmp(copy->casting, entity->casting) == 0 &&
           shown->impatient == entity->impatient && shown->slow_factor == slow_factor_of(entity);
}

bool lib_copy_load(lib_copy_t *copy, const agro_entity_t *entity, uint64_t next_tick, uint64_t tick_us,
                   bool follows_legs)
{
    bool is_same = shows_the_same(copy, entity) && health_before(copy, next_tick, tick_us) == entity->hp;
    is_same &= load_position(copy, entity, next_tick, tick_us, follows_legs);
    snprintf(copy->template_name, sizeof copy->template_name, "%s", entity->template_name);
    snprintf(copy->faction, sizeof copy->faction, "%s", entity->faction);
    snprintf(copy->map, sizeof copy->map, "%s", entity->map);
    snprintf(copy->casting, sizeof copy->casting, "%s", entity->casting);
    copy->shown = (agro_mirrored_t){.id = entity->id,
                                    .instance = entity->instance,
                                    .target = entity->target,
                                    .template_name = copy->template_name,
                                    .faction = copy->faction,
                                    .map = copy->map,
                                    .casting = copy->casting,
                                    .impatient = entity->impatient,
                                    .slow_factor = slow_factor_of(entity),
                                    .state = entity->state,
                                    .player = entity->player,
                                    .combat = entity->combat,
                                    .max_hp = entity->max_hp,
                                    .level = entity->level,
                                    .speed = entity->speed,
                                    .reach = entity->reach,
                                    .leash_radius = entity->leash_radius,
                                    .drop_distance = entity->drop_distance};
    set_home(copy, (point_t){entity->home_x, entity->home_y, entity->home_z});
    copy->wanders = entity->wander_radius != 0;
    copy->regen_percent = entity->host_health ? 0 : entity->regen_percent;
    copy->hp = entity->hp;
    copy->hp_before = copy->dumped_before = next_tick;
    return !is_same;
}

const agro_mirrored_t *lib_copy_show(lib_copy_t *copy, lib_moment_t now)
{
    point_t at = position_at(copy, now);
    copy->shown.x = at.x;
    copy->shown.y = at.y;
    copy->shown.z = at.z;
    copy->shown.hp = health_before(copy, now.tick + 1, now.tick_us);
    if (is_at_home(copy))
        set_home(copy, at);
    return &copy->shown;
}
