/* agro-bake, which `agro bake` runs: reads a source by its type, checks the map as a cluster will, and writes it. */
#include "common/base/complain.h"
#include "common/base/number.h"
#include "common/ground/map_file.h"
#include "tools/bake/arguments.h"
#include "tools/bake/model_bake.h"
#include "tools/bake/output.h"
#include "tools/bake/preview.h"
#include "tools/bake/tiled.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

enum { SUMMARY_BYTES = 400 };

typedef struct {
    const char *ending;
    reader_t *read;
    bool is_tiled;
} source_type_t;

static const source_type_t source_types[] = {
    {".tmx", tiled_read, true},
    {".tmj", tiled_read, true},
    {".json", tiled_read, true},
    {".obj", model_bake, false},
    {".gltf", model_bake, false},
    {".glb", model_bake, false},
    {0},
};

static bool read_source(const arguments_t *arguments, diagnostics_t *diagnostics, shapes_t *shapes)
{
    file_line_t source = {arguments->request.source, 0};
    const char *ending = strrchr(source.file, '.');
    const source_type_t *type = source_types;
    while (type->ending && (!ending || strcasecmp(ending, type->ending) != 0))
        type++;
    if (!type->ending)
        diagnostics_error(diagnostics, source,
                          "cannot tell its type; bake takes .tmx, .tmj and .json from Tiled, and .obj, .gltf and .glb");
    else if (!type->is_tiled && arguments->has_tiled_options)
        diagnostics_error(diagnostics, source, "--walls, --water, --floor and --wall-property are for Tiled maps only");
    else if (type->is_tiled && arguments->has_model_options)
        diagnostics_error(diagnostics, source, "a Tiled map takes none of the options for 3D; one tile is one unit");
    else
        return type->read(&arguments->request, diagnostics, shapes);
    return false;
}

/* NULL after reporting why. */
static ground_t *build(const shapes_t *shapes, const char *source, diagnostics_t *diagnostics)
{
    char why[GROUND_WHY_BYTES];
    ground_t *ground = shapes_check(shapes, why) ? ground_build(shapes, why) : NULL;
    if (!ground)
        diagnostics_error(diagnostics, (file_line_t){source, 0}, "makes no map: %s", why);
    return ground;
}

static void summarise(const ground_t *ground, size_t file_bytes, char summary[SUMMARY_BYTES])
{
    point_t min = ground->bounds.min;
    point_t max = ground->bounds.max;
    const int32_t numbers[] = {max.x - min.x, max.y - min.y, min.x, min.y, min.z, max.x, max.y, max.z};
    char texts[COUNT_OF(numbers)][NUMBER_TEXT_BYTES];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        number_print(texts[i], numbers[i], 2);
    snprintf(summary, SUMMARY_BYTES, "%s by %s units, from %s %s %s to %s %s %s; %u polygon%s, %u island%s, %zu bytes",
             texts[0], texts[1], texts[2], texts[3], texts[4], texts[5], texts[6], texts[7], ground->polygon_count,
             ground->polygon_count == 1 ? "" : "s", ground->island_count, ground->island_count == 1 ? "" : "s",
             file_bytes);
}

static bool write_preview(const arguments_t *arguments, const ground_t *ground, const char *summary)
{
    char *picture = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&picture, &bytes);
    if (!out)
        out_of_memory(BUFSIZ);
    preview_draw(out, ground, basename(arguments->request.source), summary);
    if (ferror(out) || fclose(out) != 0)
        out_of_memory(bytes);
    bool is_written = output_write(arguments->preview, picture, bytes);
    free(picture);
    return is_written;
}

static int write_results(const arguments_t *arguments, const shapes_t *shapes, const ground_t *ground)
{
    char summary[SUMMARY_BYTES];
    size_t bytes = 0;
    uint8_t *file = map_file_pack(shapes, &bytes);
    summarise(ground, bytes, summary);
    bool is_written = (!arguments->preview || write_preview(arguments, ground, summary)) &&
                      output_write(arguments->output, file, bytes);
    free(file);
    if (!is_written)
        return EXIT_FAILURE;
    if (puts(summary) < 0 || fflush(stdout) != 0)
        return complain(EXIT_FAILURE, "cannot write the output: %s", strerror(errno));
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    arguments_t arguments;
    arguments_parse(&arguments, argc, argv);
    diagnostics_t diagnostics = {.stream = stderr};
    shapes_t shapes = {0};
    ground_t *ground =
        read_source(&arguments, &diagnostics, &shapes) ? build(&shapes, arguments.request.source, &diagnostics) : NULL;
    int status = diagnostics_finish(&diagnostics) && ground ? write_results(&arguments, &shapes, ground) : EXIT_USAGE;
    free(ground);
    shapes_free(&shapes);
    arguments_free(&arguments);
    return status;
}
