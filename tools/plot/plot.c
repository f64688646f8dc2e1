#include "tools/plot/plot.h"

#include "common/base/complain.h"
#include "tools/plot/svg.h"
#include "tools/support/connection.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static bool is_file(const struct stat *file, const char *path)
{
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static bool starts_as_markup(const char *path)
{
    FILE *in = fopen(path, "re");
    if (!in)
        return false;
    bool markup = fgetc(in) == '<';
    fclose(in);
    return markup;
}

int plot_check_path(const char *path, const char *scenario, const char *world)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return EXIT_SUCCESS;
    if (is_file(&file, scenario) || is_file(&file, world))
        return complain(EXIT_USAGE, "--plot %s would overwrite the %s file", path,
                        is_file(&file, scenario) ? "scenario" : "world");
    /* Only the cluster knows which further files the world names, such as its spawn table. */
    if (file.st_size && !starts_as_markup(path))
        return complain(EXIT_USAGE, "--plot %s would overwrite a file that is not SVG", path);
    return EXIT_SUCCESS;
}

static bool sample(trace_t *trace, agro_client_t *client)
{
    agro_status_t asked = agro_dump(client, &trace->id, 1, NULL);
    bool found = false;
    for (const agro_answer_t *answer; (answer = connection_answer(client, asked));) {
        if (!found && (answer->entity_count || answer->last))
            trace_add_sample(trace, answer->next_tick - 1, answer->entity_count ? answer->entities[0] : NULL);
        found |= answer->entity_count > 0;
        if (answer->last)
            return true;
    }
    return false;
}

bool plot_run_until(plot_t *plot, playback_t *playback, uint64_t next_tick)
{
    uint64_t stride = MAX((plot->end_tick + PLOT_SAMPLES - 1) / PLOT_SAMPLES, 1);
    uint64_t reached = agro_world(playback->client)->next_tick;
    do {
        reached = MIN(next_tick, (reached / stride + 1) * stride);
        bool due = reached % stride == 0 || reached == plot->end_tick;
        if (!playback_run_until(playback, reached) || (due && !sample(&plot->trace, playback->client)))
            return false;
    } while (reached < next_tick);
    return true;
}

int plot_save(const plot_t *plot, uint64_t tick_us)
{
    if (!plot->trace.existed)
        return complain(EXIT_USAGE, "nothing to plot: no entity %" PRIu64 " was seen in this scenario", plot->trace.id);
    FILE *out = fopen(plot->path, "we");
    if (!out)
        return complain(EXIT_USAGE, "cannot write %s: %s", plot->path, strerror(errno));
    svg_draw(out, &plot->trace, tick_us);
    bool failed = ferror(out);
    if (fclose(out) != 0 || failed)
        return complain(EXIT_FAILURE, "cannot write %s: %s", plot->path, strerror(errno));
    return EXIT_SUCCESS;
}
