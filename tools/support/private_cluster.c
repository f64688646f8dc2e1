#include "tools/support/private_cluster.h"

#include "common/base/clock.h"
#include "common/base/complain.h"
#include "common/base/vec.h"
#include "tools/support/program.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STOP_SECONDS = 60 };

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

/* Returns 0 or an errno. In a session of its own, it ends by its lifeline alone, after the caller's last words. */
static int spawn_coordinator(char **argv, int ready_fd, int lifeline_fd, pid_t *pid)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    /* Onto itself, which only clears close-on-exec. */
    posix_spawn_file_actions_adddup2(&files, ready_fd, ready_fd);
    posix_spawn_file_actions_adddup2(&files, lifeline_fd, lifeline_fd);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    int error = posix_spawn(pid, argv[0], &files, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* Returns 0 or an errno. */
static int launch(const char *program, const private_cluster_config_t *config, int ready_fd, private_cluster_t *cluster)
{
    int lifeline[2];
    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return errno;
    cluster->lifeline_fd = lifeline[1];
    argv_t argv = {0};
    add(&argv, "%s", program);
    add_text(&argv, "--dir", cluster->dir);
    add_number(&argv, "--ready-fd", (uint64_t)ready_fd);
    add_number(&argv, "--lifeline-fd", (uint64_t)lifeline[0]);
    add_config(&argv, config);
    *VEC_ADD(&argv) = NULL;
    int error = spawn_coordinator(argv.at, ready_fd, lifeline[0], &cluster->pid);
    close(lifeline[0]);
    for (size_t i = 0; i < argv.count; i++)
        free(argv.at[i]);
    VEC_FREE(&argv);
    return error;
}

/* Returns its exit status, or 1. */
static int reap(pid_t pid)
{
    int64_t deadline_ns = clock_now_ns() + STOP_SECONDS * SECOND_NS;
    int status = 0;
    while (waitpid(pid, &status, WNOHANG) == 0) {
        if (clock_now_ns() > deadline_ns)
            kill(pid, SIGKILL);
        nanosleep(&(struct timespec){.tv_nsec = MS_NS}, NULL);
    }
    if (WIFSIGNALED(status))
        return complain(EXIT_FAILURE, "the coordinator ended on a signal: %s", strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status);
}

/* The coordinator does this itself, unless it crashed or never started. */
static void remove_folder(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(path);
}

static int wind_up(private_cluster_t *cluster)
{
    if (cluster->lifeline_fd >= 0)
        close(cluster->lifeline_fd);
    int status = cluster->pid > 0 ? reap(cluster->pid) : EXIT_FAILURE;
    remove_folder(cluster->dir);
    *cluster = (private_cluster_t){.lifeline_fd = -1};
    return status;
}

static bool make_folder(char path[PATH_MAX])
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    snprintf(path, PATH_MAX, "%s/agro-private-XXXXXX", parent);
    if (mkdtemp(path))
        return true;
    complain(EXIT_FAILURE, "cannot make a run folder in %s: %s; set TMPDIR to another place", parent, strerror(errno));
    return false;
}

int private_cluster_start(const private_cluster_config_t *config, private_cluster_t *cluster)
{
    char program[PATH_MAX];
    *cluster = (private_cluster_t){.lifeline_fd = -1};
    if (!program_path(config->programs, "agro-coordinator", program) || !make_folder(cluster->dir))
        return EXIT_FAILURE;

    int ready[2];
    int error = pipe2(ready, O_CLOEXEC) == 0 ? 0 : errno;
    bool is_ready = false;
    if (!error) {
        char byte;
        error = launch(program, config, ready[1], cluster);
        close(ready[1]);
        is_ready = !error && TEMP_FAILURE_RETRY(read(ready[0], &byte, 1)) == 1;
        close(ready[0]);
    }
    if (is_ready)
        return EXIT_SUCCESS;
    if (error == E2BIG)
        complain(EXIT_USAGE, "the settings are too long to pass on; move them to a world file");
    else if (error)
        complain(EXIT_FAILURE, "cannot start %s: %s", program, strerror(error));
    return wind_up(cluster) == EXIT_USAGE || error == E2BIG ? EXIT_USAGE : EXIT_FAILURE;
}

int private_cluster_stop(private_cluster_t *cluster)
{
    return wind_up(cluster) == EXIT_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}
