/* agro check: reads a world as `agro run` would, and says what it found. */
#include "common/base/options.h"
#include "common/base/utf8.h"
#include "common/files/place.h"
#include "common/files/worldfile.h"
#include "common/model/geography.h"
#include "common/model/setting_keys.h"
#include "tools/cli/check_kiting.h"
#include "tools/cli/subcommands.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NAMES_SHOWN = 12, POSITION_DECIMALS = 2 };

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void print_listed_name(uint32_t index, uint32_t count, const char *name)
{
    if (index < NAMES_SHOWN)
        printf("%s%s", index == 0 ? "" : ", ", name);
    else if (index == NAMES_SHOWN)
        printf(" and %" PRIu32 " more", count - NAMES_SHOWN);
}

static void print_extent(const char *label, int32_t low, int32_t high)
{
    char from[NUMBER_TEXT_BYTES];
    char to[NUMBER_TEXT_BYTES];
    printf("%s %s to %s", label, number_print(from, low, POSITION_DECIMALS), number_print(to, high, POSITION_DECIMALS));
}

static void sum_up_spawns(const worldfile_t *world)
{
    printf("spawns     %zu", world->spawn_count);
    if (world->fallback_count != 0)
        printf(" (%zu by fallback_template)", world->fallback_count);
    printf("\n");
    if (world->spawn_count == 0)
        return;
    point_t low = world->spawns[0].position;
    point_t high = low;
    uint64_t first_id = UINT64_MAX;
    uint64_t last_id = 0;
    for (const spawn_t *spawn = world->spawns; spawn < world->spawns + world->spawn_count; spawn++) {
        point_t at = spawn->position;
        low = (point_t){MIN(low.x, at.x), MIN(low.y, at.y), MIN(low.z, at.z)};
        high = (point_t){MAX(high.x, at.x), MAX(high.y, at.y), MAX(high.z, at.z)};
        first_id = MIN(first_id, spawn->id);
        last_id = MAX(last_id, spawn->id);
    }
    printf("ids        %" PRIu64 " to %" PRIu64 "\n", first_id, last_id);
    print_extent("area       x", low.x, high.x);
    print_extent(", y", low.y, high.y);
    print_extent(", z", low.z, high.z);
    printf("\n");
}

static void sum_up_map(const map_t *map, const ground_t *ground)
{
    printf("map        %s: %s", map->name, ground->is_flat ? "flat" : "3D");
    print_extent(", x", ground->bounds.min.x, ground->bounds.max.x);
    print_extent(", y", ground->bounds.min.y, ground->bounds.max.y);
    if (!ground->is_flat)
        print_extent(", z", ground->bounds.min.z, ground->bounds.max.z);
    printf(", %" PRIu32 " polygon%s, %" PRIu32 " island%s", ground->polygon_count, plural(ground->polygon_count),
           ground->island_count, plural(ground->island_count));
    if (map->has_instance)
        printf("; in instance %" PRIu64, map->instance);
    if (map->spawn_count != 0)
        printf("; %" PRIu32 " spawn%s for each open", map->spawn_count, plural(map->spawn_count));
    printf("\n");
}

static void sum_up_geography(const worldfile_t *world)
{
    const settings_t *settings = world->settings;
    if (settings->route_count != 0) {
        printf("routes     %" PRIu32 ": ", settings->route_count);
        for (uint32_t i = 0; i < settings->route_count; i++)
            print_listed_name(i, settings->route_count, settings_routes(settings)[i].name);
        printf("\n");
    }
    for (uint32_t i = 0; i < settings->map_count; i++)
        sum_up_map(&settings_maps(settings)[i], world->map_sources[i].ground);
}

/* No command gives an NPC an ability, so one that no template lists is never used. */
static void sum_up_abilities(const settings_t *settings)
{
    if (settings->ability_count == 0)
        return;
    bool *is_listed = must_calloc(settings->ability_count, sizeof *is_listed);
    for (uint32_t i = 0; i < settings->template_count; i++)
        for (unsigned place = 0; place < settings->templates[i].ability_count; place++)
            is_listed[settings->templates[i].abilities[place]] = true;
    uint32_t unused = 0;
    printf("abilities  %" PRIu32 ": ", settings->ability_count);
    for (uint32_t i = 0; i < settings->ability_count; i++) {
        print_listed_name(i, settings->ability_count, settings_abilities(settings)[i].name);
        unused += !is_listed[i];
    }
    if (unused != 0)
        printf("\n           %" PRIu32 " that no template has among its `abilities`: ", unused);
    for (uint32_t i = 0, shown = 0; i < settings->ability_count; i++)
        if (!is_listed[i])
            print_listed_name(shown++, unused, settings_abilities(settings)[i].name);
    printf("\n");
    free(is_listed);
}

static void sum_up(const char *path, const worldfile_t *world)
{
    const settings_t *settings = world->settings;
    utf8_print_escaped(stdout, path);
    printf(": ok");
    if (world->warning_count != 0)
        printf(", with %zu warning%s", world->warning_count, plural(world->warning_count));
    char tick[NUMBER_TEXT_BYTES];
    printf("\ntick       %s s\n", number_print(tick, settings->tick_us, 6));
    printf("capacity   %" PRIu32 "\n", settings->capacity);
    printf("templates  %" PRIu32 ": ", settings->template_count);
    for (uint32_t i = 0; i < settings->template_count; i++)
        print_listed_name(i, settings->template_count, settings->templates[i].name);
    printf("\nfactions   %" PRIu32 ": ", settings->faction_count);
    for (uint32_t i = 0; i < settings->faction_count; i++)
        print_listed_name(i, settings->faction_count, settings->factions[i]);
    printf("\n");
    sum_up_abilities(settings);
    sum_up_geography(world);
    sum_up_spawns(world);
    check_kiting_print(world);
}

/* A 0 that cannot be written stands for a default that lies elsewhere. */
static void print_keys(const setting_keys_t *table, const void *holder, const settings_t *settings)
{
    char value[SETTING_TEXT_BYTES];
    for (const setting_key_t *key = table->at; key < table->at + table->count; key++)
        if (key->bytes != 0 && (!key->format || key->format->min == 0 || setting_get(key, holder) != 0))
            printf("%s = %s\n", key->name, setting_print(value, key, holder, settings));
}

static void print_template(const settings_t *settings, uint32_t number)
{
    const template_t *template = &settings->templates[number];
    printf("\n[template.%s]\n", template->name);
    if (number > TEMPLATE_PLAYER)
        printf("base = %s\n", template->player ? "player" : "npc");
    print_keys(&template_keys, template, settings);
    unsigned shown = 0;
    printf("hostile_to = ");
    for (uint32_t faction = 0; faction < settings->faction_count; faction++)
        if (template_is_hostile(template, faction))
            printf("%s%s", shown++ == 0 ? "" : ", ", settings->factions[faction]);
    printf("%s\nabilities = ", shown == 0 ? "none" : "");
    for (unsigned i = 0; i < template->ability_count; i++)
        printf("%s%s", i == 0 ? "" : ", ", settings_abilities(settings)[template->abilities[i]].name);
    printf("%s\n", template->ability_count == 0 ? "none" : "");
}

static void print_route(const settings_t *settings, const patrol_route_t *route)
{
    printf("\n[route.%s]\npoints = ", route->name);
    for (uint32_t i = 0; i < route->point_count; i++) {
        const route_point_t *point = &settings_route_points(settings)[route->first_point + i];
        char text[PLACE_BYTES];
        printf("%s%s", i == 0 ? "" : ",\n         ", place_print(text, point->at, point->at.z != 0));
        if (point->wait != 0)
            printf(" wait=%s", number_print(text, MIN(point->wait * settings->tick_us, DURATION_MAX_US), 6));
    }
    printf("\n");
}

/* From the root, so that it holds wherever the output is saved. */
static void print_path(const char *key, const char *path)
{
    char *whole = realpath(path, NULL);
    printf("%s = \"", key);
    utf8_print_escaped(stdout, whole ? whole : path);
    printf("\"\n");
    free(whole);
}

static void print_map(const map_t *map, const map_source_t *source)
{
    char number[NUMBER_TEXT_BYTES];
    printf("\n[map.%s]\n", map->name);
    print_path("file", source->file);
    if (map->has_instance)
        printf("instance = %" PRIu64 "\n", map->instance);
    if (source->spawns)
        print_path("spawns", source->spawns);
    if (source->cell != 0)
        printf("cell = %s\n", number_print(number, source->cell, POSITION_DECIMALS));
    printf("eye_height = %s\n", number_print(number, map->eye_height, POSITION_DECIMALS));
}

static void print_settings(const worldfile_t *world)
{
    const settings_t *settings = world->settings;
    printf("[world]\n");
    print_keys(&world_keys, settings, settings);
    for (uint32_t i = 0; i < settings->template_count; i++)
        print_template(settings, i);
    for (uint32_t i = 0; i < settings->ability_count; i++) {
        printf("\n[ability.%s]\n", settings_abilities(settings)[i].name);
        print_keys(&ability_keys, &settings_abilities(settings)[i], settings);
    }
    for (uint32_t i = 0; i < settings->route_count; i++)
        print_route(settings, &settings_routes(settings)[i]);
    for (uint32_t i = 0; i < settings->map_count; i++)
        print_map(&settings_maps(settings)[i], &world->map_sources[i]);
}

static void print_spawn(const settings_t *settings, const spawn_t *spawn)
{
    char x[NUMBER_TEXT_BYTES];
    char y[NUMBER_TEXT_BYTES];
    char z[NUMBER_TEXT_BYTES];
    printf("spawn %" PRIu64 " %s %s %s", spawn->id, settings->templates[spawn->template].name,
           number_print(x, spawn->position.x, POSITION_DECIMALS),
           number_print(y, spawn->position.y, POSITION_DECIMALS));
    if (spawn->position.z != 0)
        printf(" z=%s", number_print(z, spawn->position.z, POSITION_DECIMALS));
    if (spawn->max_hp != 0)
        printf(" max_hp=%" PRId64, spawn->max_hp);
    if (spawn->level >= 0)
        printf(" level=%" PRId32, spawn->level);
    if (spawn->pack != 0)
        printf(" pack=%" PRIu64, spawn->pack);
    if (spawn->instance != 0)
        printf(" instance=%" PRIu64, spawn->instance);
    char radius[NUMBER_TEXT_BYTES];
    if (spawn->wander_radius >= 0)
        printf(" wander_radius=%s", number_print(radius, spawn->wander_radius, POSITION_DECIMALS));
    if (spawn->route >= 0)
        printf(" route=%s", settings_route_name(settings, (uint32_t)spawn->route));
    printf("\n");
}

int check_main(int argc, char **argv)
{
    bool show_settings = false;
    bool show_spawns = false;
    const flag_t flags[] = {
        {"settings", NULL, "print every key of every section, with inheritance worked out", .given = &show_settings},
        {"spawns", NULL, "print each row of the spawn table as a spawn command", .given = &show_spawns},
        {0},
    };
    const usage_t usage = {
        .name = "check",
        .operands = "WORLD.ini",
        .about = "Reads a world file with its maps and spawn tables. Reports every problem, or sums up what it read.",
        .example = "agro check world.ini",
        .flags = flags,
        .min_operands = 1,
        .max_operands = 1,
    };
    options_parse(&usage, argc, argv);

    worldfile_request_t request = {.path = argv[1], .messages = stderr, .keep_grounds = true, .warn_off_ground = true};
    worldfile_t world;
    if (!worldfile_load(&request, &world))
        return EXIT_USAGE;
    if (show_settings)
        print_settings(&world);
    for (size_t i = 0; show_spawns && i < world.spawn_count; i++)
        print_spawn(world.settings, &world.spawns[i]);
    if (!show_settings && !show_spawns)
        sum_up(argv[1], &world);
    worldfile_free(&world);
    if (fflush(stdout) != 0 || ferror(stdout))
        return complain(EXIT_FAILURE, "cannot write the output: %s", strerror(errno));
    return EXIT_SUCCESS;
}
