/* agro-coordinator: checks the options and files, takes the run folder, and runs the cluster in it. It
 * also carries out `agro backup` and `agro restore`. */
#include "common/base/log.h"
#include "coordinator/cluster.h"
#include "coordinator/data/commands.h"
#include "coordinator/data/place.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum { WHY_BYTES = PATH_MAX + 256 };

/* What the options name, read before anything starts. */
typedef struct {
    worldfile_t world;
    key_pair_t keys;
    allow_list_t allowed;
} user_files_t;

static bool read_files(const run_options_t *options, user_files_t *files)
{
    char why[WHY_BYTES];
    if (options->key && (!key_file_read(options->key, true, &files->keys, why, sizeof why) ||
                         !key_file_read_allowed(options->allow, &files->allowed, why, sizeof why))) {
        fprintf(stderr, "%s\n", why);
        return false;
    }
    char *messages = NULL;
    size_t bytes = 0;
    FILE *kept = options->why_fd >= 0 ? open_memstream(&messages, &bytes) : NULL;
    worldfile_request_t request = {options->world, options->overrides.at, options->overrides.count,
                                   .messages = kept ? kept : stderr};
    bool loaded = worldfile_load(&request, &files->world);
    if (!loaded)
        files->world = (worldfile_t){0};
    if (kept && fclose(kept) == 0)
        dprintf(loaded ? STDERR_FILENO : options->why_fd, "%s", messages);
    free(messages);
    return loaded;
}

/* Links are left as they are, so that a reload follows one that has been pointed elsewhere. Takes NULL. */
static char *absolute_path(const char *path)
{
    char here[PATH_MAX] = "";
    if (!path)
        return NULL;
    bool relative = path[0] != '/' && getcwd(here, sizeof here);
    size_t bytes = strlen(here) + strlen(path) + 2;
    char *absolute = must_calloc(bytes, 1);
    snprintf(absolute, bytes, "%s%s%s", here, relative ? "/" : "", path);
    return absolute;
}

/* Threads and workers inherit the blocked signals, so a Ctrl-C to the whole group is acted on here alone. */
static int take_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGCHLD, SIG_DFL);
    return signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
}

static int run_in_folder(cluster_config_t *config)
{
    const run_options_t *options = config->options;
    if (!descriptors_share_out(options->workers, &config->descriptors))
        return EXIT_FAILURE;
    if (options->standby
            ? !run_folder_visit(config->run_folder, options->dir)
            : !run_folder_take(config->run_folder, options->dir, options->replay ? NULL : config->data_dir))
        return errno == ENOTDIR ? EXIT_USAGE : EXIT_FAILURE;
    config->signal_fd = take_signals();
    if (config->signal_fd < 0)
        log_error("cannot watch for signals: %s", strerror(errno));
    bool clean = config->signal_fd >= 0 && cluster_run(config);
    run_folder_release(config->run_folder, options->lifeline_fd >= 0);
    return clean ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run(const run_options_t *options, user_files_t *files)
{
    bool private = options->lifeline_fd >= 0;
    log_open("coordinator", options->log_json, private ? LOG_WARNING : LOG_INFO);
    log_copy_errors(options->why_fd);
    char *world_path = absolute_path(options->world);
    char *data_dir = place_is_stream(options->data) ? NULL : absolute_path(options->data);
    run_folder_t run_folder;
    cluster_config_t config = {
        .options = options,
        .run_folder = &run_folder,
        .world_path = world_path,
        .data_dir = data_dir,
        .world = &files->world,
        .endpoint = {options->listen, options->key ? &files->keys : NULL, files->allowed,
                     .may_be_held = options->standby},
    };
    int status = run_in_folder(&config);
    free(world_path);
    free(data_dir);
    return status;
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (argc > 1 && strcmp(argv[1], "--as-backup") == 0)
        return backup_command(argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "--as-restore") == 0)
        return restore_command(argc - 1, argv + 1);
    run_options_t options;
    user_files_t files = {0};
    run_options_parse(argc, argv, &options);
    int status = read_files(&options, &files) ? run(&options, &files) : EXIT_USAGE;
    worldfile_free(&files.world);
    VEC_FREE(&files.allowed);
    VEC_FREE(&options.overrides);
    return status;
}
