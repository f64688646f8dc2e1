/* A world's settings: the [world] keys, the templates and the factions. The struct is flat, so it can be copied
 * with memcpy and read in shared memory. Templates, factions, routes and maps keep their numbers for the life of a
 * world. */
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
    uint32_t walk_speed, wander_radius, path_limit, flee_below;
    tick_t wander_every, flee_for;
    uint32_t route;                         /* 1 + its number, or 0 */
    uint64_t hostile_to[FACTIONS_MAX / 64]; /* a bit per faction */
    char name[NAME_BYTES];
} template_t;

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
    uint32_t unused;
} spawn_t;

/* The templates are followed by the maps, their spawns, the routes and their points. */
typedef struct {
    int64_t tick_us;
    tick_t notice_every; /* at least 1 */
    uint32_t capacity;
    uint32_t wake_radius, seed;
    uint32_t faction_count, template_count, map_count, map_spawn_count, route_count, route_point_count;
    accepted_t accepted; /* the commands and options of the release that made these settings */
    corrections_t corrected;
    char factions[FACTIONS_MAX][NAME_BYTES];
    template_t templates[];
} settings_t;

static inline const map_t *settings_maps(const settings_t *settings)
{
    return (const map_t *)(settings->templates + settings->template_count);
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

static inline void template_make_hostile(template_t *template, unsigned faction)
{
    template->hostile_to[faction / 64] |= UINT64_C(1) << (faction % 64);
}

#endif
