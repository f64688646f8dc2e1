#include "tools/cli/check_kiting.h"

#include "common/model/setting_keys.h"

#include <inttypes.h>
#include <stdio.h>

enum { EXAMPLES_SHOWN = 3 };

typedef struct {
    bool (*applies)(const template_t *monster, uint32_t player_speed);
    const char *danger, *key;
    bool preset_mends_it;
} weakness_t;

static bool has_endless_patience(const template_t *monster, uint32_t player_speed)
{
    (void)player_speed;
    return !monster->patience && !monster->patience_limit;
}

static bool never_catches_up(const template_t *monster, uint32_t player_speed)
{
    return monster->patience && !monster->patience_limit && monster->movement == MOVEMENT_BUILTIN &&
           (uint64_t)monster->speed * monster->impatient_speed / MULT_ONE <= player_speed;
}

static bool is_open_to_snipers(const template_t *monster, uint32_t player_speed)
{
    (void)player_speed;
    return !monster->unreachable_immune && monster->unreachable_after;
}

/* Pets and escorts are meant to have homing=none. */
static bool is_open_after_giving_up(const template_t *monster, uint32_t player_speed)
{
    (void)player_speed;
    return monster->homing == HOMING_NONE ? template_is_hostile(monster, FACTION_PLAYERS)
                                          : monster->homing != HOMING_IMMUNE;
}

static const weakness_t weaknesses[] = {
    {has_endless_patience, "can be kited for free by whoever keeps out of reach", "patience = 4", true},
    {never_catches_up, "can be kited for free, being no faster than a player even when impatient",
     "a patience_limit above 0, or a higher impatient_speed", false},
    {is_open_to_snipers, "can be shot for free from where there is no path", "unreachable_immune = true", true},
    {is_open_after_giving_up, "can be shot for free after giving up", "homing = immune", false},
};

static uint32_t fastest_player(const settings_t *settings)
{
    uint32_t speed = 0;
    for (uint32_t i = 0; i < settings->template_count; i++)
        speed = settings->templates[i].player ? MAX(speed, settings->templates[i].speed) : speed;
    return speed;
}

/* Every world has the template `npc`, and one with monsters of its own may use it only as their base. */
static bool spawns_plain_npcs(const worldfile_t *world)
{
    const settings_t *settings = world->settings;
    for (size_t i = 0; i < world->spawn_count; i++)
        if (world->spawns[i].template == TEMPLATE_NPC)
            return true;
    for (uint32_t i = 0; i < settings->map_spawn_count; i++)
        if (settings_map_spawns(settings)[i].template == TEMPLATE_NPC)
            return true;
    for (uint32_t i = TEMPLATE_PLAYER; i < settings->template_count; i++)
        if (!settings->templates[i].player)
            return false;
    return true;
}

static void print_weakness(const settings_t *settings, const weakness_t *weakness, uint32_t first_template)
{
    uint32_t player_speed = fastest_player(settings);
    uint32_t count = 0;
    for (uint32_t i = first_template; i < settings->template_count; i++) {
        const template_t *template = &settings->templates[i];
        if (!template->player && weakness->applies(template, player_speed) && count++ < EXAMPLES_SHOWN)
            printf("%s%s", count == 1 ? "note       " : ", ", template->name);
    }
    if (count == 0)
        return;
    if (count > EXAMPLES_SHOWN)
        printf(" and %" PRIu32 " more", count - EXAMPLES_SHOWN);
    bool suggests_preset = weakness->preset_mends_it && settings->preset == PRESET_PLAIN;
    printf(" %s;\n           set %s%s\n", weakness->danger, suggests_preset ? "preset = fair in [world], or " : "",
           weakness->key);
}

void check_kiting_print(const worldfile_t *world)
{
    uint32_t first_template = spawns_plain_npcs(world) ? TEMPLATE_NPC : TEMPLATE_PLAYER;
    for (size_t i = 0; i < COUNT_OF(weaknesses); i++)
        print_weakness(world->settings, &weaknesses[i], first_template);
}
