/* A world's settings: the [world] keys, the templates and the factions. The struct is flat, so it can be copied
 * with memcpy and read in shared memory. Templates, abilities, factions, routes and maps keep their numbers for the
 * life of a world. */
#ifndef COMMON_MODEL_SETTING_FIELDS_H
#define COMMON_MODEL_SETTING_FIELDS_H

#include "common/base/units.h"
#include "common/model/commands.h"
#include "common/model/corrections.h"
#include "common/model/names.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    TEMPLATES_MAX = 50000,
    FACTIONS_MAX = 256,
    ABILITIES_MAX = 50000,
    TEMPLATE_ABILITIES_MAX = 8,
    ROUTES_MAX = 50000,
    ROUTE_POINTS_MAX = 2000000, /* of all routes */
    MAPS_MAX = 1024,
    MAP_SPAWNS_MAX = 2000000, /* of all maps */
    EYE_HEIGHT_MAX = 100000,
    CAPACITY_MAX = 100000000,
    TEMPLATE_NPC = 0,
    TEMPLATE_PLAYER = 1,
};

enum { MOVEMENT_BUILTIN, MOVEMENT_HOST };
enum { HEALTH_BUILTIN, HEALTH_HOST };
enum { TARGETING_THREAT, TARGETING_NEAREST };
enum { HOMING_IMMUNE, HOMING_REENGAGE, HOMING_VULNERABLE, HOMING_NONE };
enum { PRESET_PLAIN, PRESET_FAIR };
enum { GRACE_FROM_DAMAGE, GRACE_FROM_FIGHTING };
enum { CREDIT_FOR_ANYONE, CREDIT_FOR_PLAYERS };
enum {
    PICK_TARGET,
    PICK_SECOND,
    PICK_RANDOM,
    PICK_RANDOM_OTHER,
    PICK_NEAREST,
    PICK_FARTHEST,
    PICK_SELF,
    PICK_WEAKEST_ALLY
};

/* Inheritance and derived defaults are already worked out. Distances are hundredths of a unit, multipliers thousandths,
 * percentages hundredths of a percent, and durations whole ticks. */
typedef struct {
    int64_t max_hp, swing_damage;
    uint32_t kind_threat[4]; /* by damage kind: melee, ranged, spell, periodic */
    uint32_t threat_mult, heal_threat;
    uint32_t level, regen_percent;
    uint32_t speed; /* per second */
    uint32_t reach, aggro_radius, aggro_per_level, help_radius, drop_distance, leash_radius, leash_limit;
    uint32_t switch_percent, switch_percent_ranged, decay_percent, list_limit;
    tick_t retarget_every; /* at least 1 */
    tick_t respawn_after, swing_every, decay_after, forget_after, homing_timeout, leash_grace, unreachable_after;
    uint8_t faction, movement, health, targeting, homing;
    bool player, heal_split, overheal_counts, confirm_aggro, taunt_immune, pack_leader;
    bool flies;
    bool unreachable_immune, rooted_retargets, spares_incapacitated, incapacitated_heal_threat, periodic_lists;
    bool help_repeats, alarm_on_death, last_stand, lists_victims, confirm_often, confirm_help;
    uint8_t leash_grace_from, credit_for, ability_count;
    uint16_t abilities[TEMPLATE_ABILITIES_MAX]; /* their numbers, each once; 0 beyond ability_count */
    tick_t patience, patience_limit, respawn_grace;
    uint32_t impatient_speed, pulse_radius, arrive_radius;
    uint32_t walk_speed, wander_radius, path_limit, flee_below;
    tick_t wander_every, flee_for;
    uint32_t route;                         /* 1 + its number, or 0 */
    uint64_t hostile_to[FACTIONS_MAX / 64]; /* a bit per faction */
    char name[NAME_BYTES];
} template_t;

/* A time that is drawn by chance, both ends included. As one number, `least` is its low half. */
typedef uint64_t span_t;

static inline span_t span_between(tick_t least, tick_t most)
{
    return (uint64_t)most << 32 | least;
}

static inline tick_t span_least(span_t span)
{
    return (tick_t)span;
}

static inline tick_t span_most(span_t span)
{
    return (tick_t)(span >> 32);
}

typedef struct {
    span_t first, every;
    int64_t damage, heal;
    tick_t cast_time;
    uint32_t range; /* 0: the caster's drop_distance */
    uint32_t below_hp;
    uint32_t become; /* 1 + the number of an NPC's template, or 0 */
    uint8_t pick;
    bool wipe_threat;
    char name[NAME_BYTES];
} ability_t;

static inline bool ability_picks_an_enemy(const ability_t *ability)
{
    return ability->pick != PICK_SELF && ability->pick != PICK_WEAKEST_ALLY;
}

typedef struct {
    char name[NAME_BYTES];
    uint32_t first_point, point_count; /* at least 1 */
} patrol_route_t;

typedef struct {
    point_t at;
    tick_t wait;
} route_point_t;

typedef struct {
    char name[NAME_BYTES];
    uint64_t checksum; /* of its file (common/ground/map_file.h) */
    uint64_t instance; /* with has_instance: the one that has it from the start */
    uint32_t has_instance;
    int32_t eye_height;
    uint32_t first_spawn, spawn_count;
} map_t;

/* A row of a spawn table. */
typedef struct {
    uint64_t id, pack, instance;
    int64_t max_hp; /* 0: the template's */
    int32_t level;  /* -1: the template's */
    uint32_t template;
    point_t position;
    int32_t wander_radius; /* -1: the template's */
    int32_t route;         /* -1: the template's; or else as in a template */
    uint32_t has_own_id;   /* and not one counted from first_spawn_id */
} spawn_t;

/* The templates are followed by the abilities, the maps, their spawns, the routes and their points. */
typedef struct {
    int64_t tick_us;
    tick_t notice_every; /* at least 1 */
    uint32_t capacity;
    uint32_t wake_radius, seed;
    uint8_t preset; /* the templates already follow it */
    bool corrections;
    uint32_t faction_count, template_count, ability_count, map_count, map_spawn_count, route_count, route_point_count;
    accepted_t accepted; /* the commands and options of the release that made these settings */
    corrections_t corrected;
    char factions[FACTIONS_MAX][NAME_BYTES];
    template_t templates[];
} settings_t;

static inline const ability_t *settings_abilities(const settings_t *settings)
{
    return (const ability_t *)(settings->templates + settings->template_count);
}

static inline const map_t *settings_maps(const settings_t *settings)
{
    return (const map_t *)(settings_abilities(settings) + settings->ability_count);
}

static inline const spawn_t *settings_map_spawns(const settings_t *settings)
{
    return (const spawn_t *)(settings_maps(settings) + settings->map_count);
}

static inline const patrol_route_t *settings_routes(const settings_t *settings)
{
    return (const patrol_route_t *)(settings_map_spawns(settings) + settings->map_spawn_count);
}

static inline const route_point_t *settings_route_points(const settings_t *settings)
{
    return (const route_point_t *)(settings_routes(settings) + settings->route_count);
}

static inline size_t settings_bytes(const settings_t *settings)
{
    return (size_t)((const char *)(settings_route_points(settings) + settings->route_point_count) -
                    (const char *)settings);
}

static inline bool template_is_hostile(const template_t *template, unsigned faction)
{
    return template->hostile_to[faction / 64] >> (faction % 64) & 1;
}

/* False if it has that one already, or has no room. */
static inline bool template_add_ability(template_t *template, uint32_t number)
{
    for (unsigned i = 0; i < template->ability_count; i++)
        if (template->abilities[i] == number)
            return false;
    if (template->ability_count == TEMPLATE_ABILITIES_MAX)
        return false;
    template->abilities[template->ability_count++] = (uint16_t)number;
    return true;
}

static inline void template_make_hostile(template_t *template, unsigned faction)
{
    template->hostile_to[faction / 64] |= UINT64_C(1) << (faction % 64);
}

#endif
