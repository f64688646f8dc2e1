#include "tools/bake/arguments.h"

#include "common/base/options.h"
#include "tools/bake/output.h"

#include <string.h>

static void take_name(void *list, char *const *values)
{
    *VEC_ADD((name_list_t *)list) = values[0];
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
    const char *files[] = {arguments->output, arguments->preview, arguments->request.source};
    for (size_t written = 0; written < 2; written++) {
        for (size_t other = written + 1; other < COUNT_OF(files); other++) {
            if (files[written] && files[other] && output_would_replace(files[written], files[other]))
                exit(complain(EXIT_USAGE, "%s is named twice, and would be written over", files[other]));
        }
    }
}

void arguments_parse(arguments_t *arguments, int argc, char **argv)
{
    *arguments = (arguments_t){0};
    tiled_options_t *tiled = &arguments->request.tiled;
    bool *for_tiled = &arguments->has_tiled_options;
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
    check_files(arguments);
}

void arguments_free(arguments_t *arguments)
{
    VEC_FREE(&arguments->request.tiled.walls);
    VEC_FREE(&arguments->request.tiled.water);
    VEC_FREE(&arguments->request.tiled.floor);
    VEC_FREE(&arguments->request.tiled.wall_properties);
}
