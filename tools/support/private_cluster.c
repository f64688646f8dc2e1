#include "tools/support/private_cluster.h"

#include "common/base/complain.h"
#include "common/base/vec.h"
#include "tools/support/program.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>

typedef VEC(char *) argv_t;

__attribute__((format(printf, 2, 3))) static void add(argv_t *argv, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *word = must_calloc(bytes, 1);
    va_start(arguments, format);
    vsnprintf(word, bytes, format, arguments);
    va_end(arguments);
    *VEC_ADD(argv) = word;
}

static void add_number(argv_t *argv, const char *flag, uint64_t number)
{
    add(argv, "%s", flag);
    add(argv, "%" PRIu64, number);
}

static void add_text(argv_t *argv, const char *flag, const char *text)
{
    add(argv, "%s", flag);
    add(argv, "%s", text);
}

static void add_config(argv_t *argv, const private_cluster_config_t *config)
{
    if (config->world)
        add(argv, "%s%s", config->world[0] == '-' ? "./" : "", config->world);
    if (config->workers)
        add_number(argv, "--workers", config->workers);
    if (config->stepped)
        add(argv, "--stepped");
    if (config->shuffle_zones)
        add_number(argv, "--shuffle-zones", config->shuffle_seed);
    if (config->replay)
        add_text(argv, "--replay", config->replay);
    for (size_t i = 0; i < config->override_count; i++) {
        const override_t *setting = &config->overrides[i];
        add_text(argv, "--override", setting->file);
        add(argv, "%u", setting->line);
        add(argv, "%s", setting->section);
        add(argv, "%s", setting->key ? setting->key : "");
        add(argv, "%s", setting->key ? setting->value : "");
    }
    for (size_t i = 0; config->extra && config->extra[i]; i++)
        add(argv, "%s", config->extra[i]);
}

/* Returns its exit status, or 1. */
static int wind_up(private_cluster_t *cluster)
{
    int status = lifeline_end(cluster);
    if (WIFSIGNALED(status))
        return complain(EXIT_FAILURE, "the coordinator ended on a signal: %s", strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status);
}

int private_cluster_start(const private_cluster_config_t *config, private_cluster_t *cluster)
{
    char program[PATH_MAX];
    *cluster = (private_cluster_t){.lifeline_fd = -1};
    if (!program_path(config->programs, "agro-coordinator", program))
        return EXIT_FAILURE;
    if (!lifeline_make_folder(cluster))
        return complain(EXIT_FAILURE, "cannot make a run folder in %s: %s; set TMPDIR to another place",
                        lifeline_parent_folder(), strerror(errno));

    argv_t argv = {0};
    add_config(&argv, config);
    int error =
        lifeline_start(cluster, &(lifeline_command_t){program, NULL, (const char *const *)argv.at, argv.count, 0});
    for (size_t i = 0; i < argv.count; i++)
        free(argv.at[i]);
    VEC_FREE(&argv);
    if (!error)
        return EXIT_SUCCESS;
    if (error == E2BIG)
        complain(EXIT_USAGE, "the settings are too long to pass on; move them to a world file");
    else if (error != LIFELINE_ENDED)
        complain(EXIT_FAILURE, "cannot start %s: %s", program, strerror(error));
    return wind_up(cluster) == EXIT_USAGE || error == E2BIG ? EXIT_USAGE : EXIT_FAILURE;
}

int private_cluster_stop(private_cluster_t *cluster)
{
    return wind_up(cluster) == EXIT_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}
