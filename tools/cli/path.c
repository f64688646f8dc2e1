/* agro path: prints the shortest path between two places on one of a world's maps. */
#include "common/ground/path.h"
#include "common/base/options.h"
#include "common/files/place.h"
#include "common/files/worldfile.h"
#include "common/model/geography.h"
#include "tools/cli/subcommands.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static const number_format_t position = {2, -POSITION_MAX, POSITION_MAX, ROUND_NEAREST};

typedef struct {
    const char *map_name; /* NULL: by the instance */
    uint64_t instance;
    bool has_instance;
} map_choice_t;

static int32_t read_coordinate(const char *word)
{
    int64_t value = 0;
    char allowed[NUMBER_RANGE_BYTES];
    if (number_parse(word, &position, &value) != NUMBER_OK)
        exit(complain(EXIT_USAGE, "X and Y must each be %s, not '%.80s'", number_describe(allowed, &position), word));
    return (int32_t)value;
}

static int find_named_map(const settings_t *settings, const char *text)
{
    char name[NAME_BYTES];
    int number = name_fold(text, name) ? settings_find_map(settings, name) : NAME_UNKNOWN;
    if (number != NAME_UNKNOWN)
        return number;
    nearest_t nearest = {.word = text};
    for (uint32_t i = 0; i < settings->map_count; i++)
        nearest_offer(&nearest, settings_maps(settings)[i].name);
    char suggestion[SUGGESTION_BYTES];
    return complain(NAME_UNKNOWN, "unknown map '%.80s'%s; `agro check` lists them", text,
                    name_suggest(suggestion, &nearest));
}

/* Says why, and returns NAME_UNKNOWN, if there is no such map. */
static int choose_map(const settings_t *settings, const map_choice_t *choice)
{
    if (settings->map_count == 0)
        return complain(NAME_UNKNOWN, "the world has no [map.NAME], so every path is a straight line");
    if (choice->map_name)
        return find_named_map(settings, choice->map_name);
    if (!choice->has_instance && settings->map_count == 1)
        return 0;
    int number = maps_find_instance(settings_maps(settings), settings->map_count, choice->instance);
    if (number == NAME_UNKNOWN)
        complain(EXIT_USAGE, "no map has instance %" PRIu64 " from the start; name one with --map", choice->instance);
    return number;
}

static bool find_end(const ground_t *ground, const char *which, point_t place, footing_t *footing)
{
    char at[PLACE_BYTES];
    char hint[PLACE_HINT_BYTES];
    *footing = place_footing(ground, place);
    if (footing->polygon == GROUND_NONE)
        complain(EXIT_FAILURE, "no path: the %s, %s, is off the ground%s", which,
                 place_print(at, place, !ground->is_flat), place_hint_at_floor(hint, ground, place));
    return footing->polygon != GROUND_NONE;
}

static int print_path(const ground_t *ground, point_t start, point_t goal)
{
    footing_t from;
    footing_t to;
    if (!find_end(ground, "start", start, &from) || !find_end(ground, "goal", goal, &to))
        return EXIT_FAILURE;
    path_t path = {0};
    path_result_t result = path_find(ground, from, to, UINT64_MAX, &path);
    if (result == PATH_FOUND) {
        char text[PLACE_BYTES];
        puts(place_print(text, from.at, !ground->is_flat));
        for (size_t i = 0; i < path.turns.count; i++)
            puts(place_print(text, path.turns.at[i].at, !ground->is_flat));
        printf("length %s\n", number_print(text, (int64_t)path.length, position.decimals));
    }
    path_free(&path);
    if (result == PATH_NONE)
        return complain(EXIT_FAILURE, "no path: the start and the goal are on islands that no floor joins");
    if (result != PATH_FOUND)
        return complain(EXIT_FAILURE, "no path: the search gave up after %d polygons, as an NPC's would",
                        PATH_STEPS_MAX);
    if (fflush(stdout) != 0 || ferror(stdout))
        return complain(EXIT_FAILURE, "cannot write the output: %s", strerror(errno));
    return EXIT_SUCCESS;
}

int path_main(int argc, char **argv)
{
    map_choice_t choice = {0};
    int64_t from_z = 0;
    int64_t to_z = 0;
    const flag_t flags[] = {
        {"map", "NAME", "on this map (the only one, or else that of instance 0)", .text = &choice.map_name},
        {"instance", "N", "on the map that this instance has from the start", .given = &choice.has_instance,
         .number = &choice.instance},
        {"from-z", "Z", "the start's height, which picks among floors (0)", .scaled = &from_z, .format = &position},
        {"to-z", "Z", "the goal's height (0)", .scaled = &to_z, .format = &position},
        {0},
    };
    const usage_t usage = {
        .name = "path",
        .operands = "WORLD.ini X Y X Y",
        .about = "Prints the shortest path between two places on a map: its start, each turn, its goal, and its\n"
                 "length. Exits with 1, and says why, if there is none.",
        .example = "agro path world.ini 6 2 13 2",
        .flags = flags,
        .min_operands = 5,
        .max_operands = 5,
    };
    options_parse(&usage, argc, argv);
    if (choice.map_name && choice.has_instance)
        return complain(EXIT_USAGE, "give --map or --instance, not both");
    point_t start = {read_coordinate(argv[2]), read_coordinate(argv[3]), (int32_t)from_z};
    point_t goal = {read_coordinate(argv[4]), read_coordinate(argv[5]), (int32_t)to_z};

    worldfile_request_t request = {.path = argv[1], .skip_spawns = true, .messages = stderr, .keep_grounds = true};
    worldfile_t world;
    if (!worldfile_load(&request, &world))
        return EXIT_USAGE;
    int map = choose_map(world.settings, &choice);
    int status = map == NAME_UNKNOWN ? EXIT_USAGE : print_path(world.map_sources[map].ground, start, goal);
    worldfile_free(&world);
    return status;
}
