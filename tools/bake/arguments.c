#include "tools/bake/arguments.h"

#include "common/base/options.h"
#include "tools/bake/output.h"
#include "tools/bake/recast.h"

#include <string.h>

static const model_options_t model_defaults = {
    .placement = {.scale_millionths = 1000000},
    .floors = {.radius = 60,
               .height = 200,
               .climb = 90,
               .slope = 4500,
               .cell = 30,
               .cell_height = 20,
               .least_island = 400,
               .tile_cells = 128},
};

static void take_name(void *list, char *const *values)
{
    *VEC_ADD((name_list_t *)list) = values[0];
}

static void take_up(void *placement, char *const *values)
{
    if (strcasecmp(values[0], "y") != 0 && strcasecmp(values[0], "z") != 0)
        exit(complain(EXIT_USAGE, "--up takes y or z, not '%.80s'", values[0]));
    ((placement_t *)placement)->is_z_up = strcasecmp(values[0], "z") == 0;
}

static void take_offset(void *placement, char *const *values)
{
    static const number_format_t position = {2, -POSITION_MAX, POSITION_MAX, ROUND_NEAREST};
    for (int axis = 0; axis < 3; axis++)
        ((placement_t *)placement)->offset[axis] = options_scaled("offset", values[axis], &position);
}

static void spell_out_output(int argc, char **argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (strcmp(argv[i], "-o") == 0)
            argv[i] = "--output";
    }
}

static void check_files(const arguments_t *arguments)
{
    if (!arguments->output)
        exit(complain(EXIT_USAGE, "bake needs -o FILE.agromap, the map to write"));
    const char *files[] = {arguments->output, arguments->preview, arguments->request.source,
                           arguments->request.model.sight};
    for (size_t written = 0; written < 2; written++) {
        for (size_t other = written + 1; other < COUNT_OF(files); other++) {
            if (files[written] && files[other] && output_would_replace(files[written], files[other]))
                exit(complain(EXIT_USAGE, "%s is named twice, and would be written over", files[other]));
        }
    }
}

/* `has_floor_options` is for those that only the search for floors uses. */
static void check_model_options(const model_options_t *model, bool has_floor_options)
{
    const floor_options_t *floors = &model->floors;
    if (model->sight && !model->is_navmesh)
        exit(complain(EXIT_USAGE, "--sight goes with --navmesh; any other model blocks sight itself"));
    if (model->is_navmesh && has_floor_options)
        exit(complain(EXIT_USAGE, "--navmesh takes the mesh as it is, so of the options about walkers, cells, tiles "
                                  "and islands only --climb applies"));
    if (model->is_navmesh)
        return;
    if (floors->climb >= floors->height)
        exit(complain(EXIT_USAGE, "--climb must be less than --height"));
    if (floors->radius > RECAST_RADIUS_MAX * floors->cell)
        exit(complain(EXIT_USAGE, "--radius may be at most %d times --cell", RECAST_RADIUS_MAX));
    if (floors->height < RECAST_HEIGHT_MIN * floors->cell_height ||
        floors->height > RECAST_HEIGHT_MAX * floors->cell_height)
        exit(complain(EXIT_USAGE, "--height must be %d to %d times --cell-height", RECAST_HEIGHT_MIN,
                      RECAST_HEIGHT_MAX));
}

void arguments_parse(arguments_t *arguments, int argc, char **argv)
{
    static const number_format_t length = {2, 1, 1000000, ROUND_NEAREST};
    static const number_format_t length_or_0 = {2, 0, 1000000, ROUND_NEAREST};
    static const number_format_t area = {2, 0, POSITION_MAX, ROUND_NEAREST};
    static const number_format_t angle = {2, 0, 8500, ROUND_NEAREST};
    static const number_format_t factor = {6, 1, INT64_C(1000000000000), ROUND_NEAREST};
    *arguments = (arguments_t){.request.model = model_defaults};
    tiled_options_t *tiled = &arguments->request.tiled;
    model_options_t *model = &arguments->request.model;
    floor_options_t *floors = &model->floors;
    bool *for_tiled = &arguments->has_tiled_options;
    bool *for_model = &arguments->has_model_options;
    bool for_floors = false;
    const flag_t flags[] = {
        {"output", "FILE.agromap", "the map to write; -o for short", .text = &arguments->output},
        {"preview", "FILE.svg", "also draw it, each island in a colour", .text = &arguments->preview},
        {"walls", "LAYER", "Tiled: this tile or object layer stops walking and sight; may be repeated", for_tiled,
         .take = take_name, .context = &tiled->walls},
        {"water", "LAYER", "Tiled: this layer stops walking only; may be repeated", for_tiled, .take = take_name,
         .context = &tiled->water},
        {"floor", "LAYER", "Tiled: only what this layer paints is floor (the whole map); may be repeated", for_tiled,
         .take = take_name, .context = &tiled->floor},
        {"wall-property", "NAME", "Tiled: tiles with this property are walls; may be repeated", for_tiled,
         .take = take_name, .context = &tiled->wall_properties},
        {"up", "y|z", "3D: the model's axis that points up (y)", for_model, .take = take_up,
         .context = &model->placement},
        {"scale", "FACTOR", "3D: our units to one of the model's (1)", for_model,
         .scaled = &model->placement.scale_millionths, .format = &factor},
        {"offset", "X Y Z", "3D: where the model's origin goes (0 0 0)", for_model, .take = take_offset,
         .context = &model->placement, .value_count = 3},
        {"radius", "UNITS", "3D: how far walkers keep from walls and edges (0.6)", &for_floors,
         .scaled = &floors->radius, .format = &length},
        {"height", "UNITS", "3D: the headroom that they need (2)", &for_floors, .scaled = &floors->height,
         .format = &length},
        {"climb", "UNITS", "3D: their highest step (0.9)", for_model, .scaled = &floors->climb, .format = &length_or_0},
        {"slope", "DEGREES", "3D: their steepest slope (45)", &for_floors, .scaled = &floors->slope, .format = &angle},
        {"cell", "UNITS", "3D: how finely the model is measured on the level (0.3)", &for_floors,
         .scaled = &floors->cell, .format = &length},
        {"cell-height", "UNITS", "3D: and upward (0.2)", &for_floors, .scaled = &floors->cell_height,
         .format = &length},
        {"tile", "CELLS", "3D: the side of the squares that are baked at a time (128)", &for_floors,
         .number = &floors->tile_cells, .min = 16, .max = 1024},
        {"min-island", "AREA", "3D: leave out islands of fewer square units (4)", &for_floors,
         .scaled = &floors->least_island, .format = &area},
        {"navmesh", NULL, "3D: the model is a finished navigation mesh; take it as it is", .given = &model->is_navmesh},
        {"sight", "MODEL", "with --navmesh: the model that blocks sight", .text = &model->sight},
        {0},
    };
    const usage_t usage = {.name = "bake",
                           .operands = "SOURCE",
                           .synopsis = "SOURCE -o FILE.agromap [OPTIONS]",
                           .about = "Makes a map from a Tiled map (.tmx, .tmj, .json) or a 3D model (.obj, .gltf, "
                                    ".glb), for a world file's [map.NAME].",
                           .example = "agro bake crypt.obj -o crypt.agromap --preview crypt.svg",
                           .flags = flags,
                           .min_operands = 1,
                           .max_operands = 1};
    spell_out_output(argc, argv);
    options_parse(&usage, argc, argv);
    arguments->request.source = argv[1];
    *for_model |= for_floors || model->is_navmesh;
    check_files(arguments);
    check_model_options(model, for_floors);
}

void arguments_free(arguments_t *arguments)
{
    VEC_FREE(&arguments->request.tiled.walls);
    VEC_FREE(&arguments->request.tiled.water);
    VEC_FREE(&arguments->request.tiled.floor);
    VEC_FREE(&arguments->request.tiled.wall_properties);
}
