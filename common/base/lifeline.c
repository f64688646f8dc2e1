#include "common/base/lifeline.h"

#include "common/base/clock.h"
#include "common/base/units.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STOP_SECONDS = 60, PASSED_FDS = 3, OWN_WORDS = 5 + 2 * PASSED_FDS };

const char *lifeline_parent_folder(void)
{
    const char *parent = getenv("TMPDIR");
    return parent && *parent ? parent : "/tmp";
}

bool lifeline_make_folder(lifeline_t *lifeline)
{
    *lifeline = (lifeline_t){.lifeline_fd = -1, .owner = getpid()};
    snprintf(lifeline->dir, PATH_MAX, "%s/agro-private-XXXXXX", lifeline_parent_folder());
    return mkdtemp(lifeline->dir) != NULL;
}

static void pass_on(posix_spawn_file_actions_t *files, const int fds[PASSED_FDS], bool only_those)
{
    int last = MAX(MAX(fds[0], fds[1]), fds[2]);
    for (int fd = STDERR_FILENO + 1; fd <= last; fd++) {
        if (fd == fds[0] || fd == fds[1] || fd == fds[2])
            posix_spawn_file_actions_adddup2(files, fd, fd); /* onto itself, which only clears close-on-exec */
        else if (only_those)
            posix_spawn_file_actions_addclose(files, fd);
    }
    if (only_those)
        posix_spawn_file_actions_addclosefrom_np(files, last + 1);
}

/* Returns 0 or an errno. In a session of its own, it ends by its lifeline alone, after the caller's last words. */
static int spawn(lifeline_t *lifeline, const lifeline_command_t *command, const int fds[PASSED_FDS])
{
    static const char *const flags[PASSED_FDS] = {"--ready-fd", "--lifeline-fd", "--why-fd"};
    char numbers[PASSED_FDS][sizeof "2147483647"];
    const char **argv = calloc(command->argument_count + OWN_WORDS, sizeof *argv);
    if (!argv)
        return ENOMEM;
    const char **next = argv;
    *next++ = command->program;
    if (command->subcommand)
        *next++ = command->subcommand;
    *next++ = "--dir";
    *next++ = lifeline->dir;
    for (size_t i = 0; i < PASSED_FDS && fds[i]; i++) {
        snprintf(numbers[i], sizeof numbers[i], "%u", (unsigned)fds[i]);
        *next++ = flags[i];
        *next++ = numbers[i];
    }
    for (size_t i = 0; i < command->argument_count; i++)
        *next++ = command->arguments[i];

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    pass_on(&files, fds, command->why_fd);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    int error = posix_spawnp(&lifeline->pid, argv[0], &files, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    free(argv);
    return error;
}

int lifeline_above_standard(int fd)
{
    if (fd < 0 || fd > STDERR_FILENO)
        return fd;
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(fd);
    return moved;
}

/* Unlike a pipe, it can be shut down whoever else has inherited it, and it tells who made it. */
static bool make_pair(int ends[2])
{
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    ends[0] = lifeline_above_standard(ends[0]);
    ends[1] = lifeline_above_standard(ends[1]);
    return ends[0] >= 0 && ends[1] >= 0;
}

int lifeline_start(lifeline_t *lifeline, const lifeline_command_t *command)
{
    int ready[2] = {-1, -1};
    int line[2] = {-1, -1};
    int error = make_pair(ready) && make_pair(line)
                    ? spawn(lifeline, command, (int[]){ready[1], line[0], command->why_fd})
                    : errno;
    lifeline->lifeline_fd = line[1];
    close(line[0]);
    close(ready[1]);
    char byte;
    if (!error && TEMP_FAILURE_RETRY(read(ready[0], &byte, 1)) != 1)
        error = LIFELINE_ENDED;
    close(ready[0]);
    return error;
}

int lifeline_watch_owner(int lifeline_fd)
{
    struct ucred owner;
    socklen_t bytes = sizeof owner;
    return getsockopt(lifeline_fd, SOL_SOCKET, SO_PEERCRED, &owner, &bytes) == 0 ? pidfd_open(owner.pid, 0) : -1;
}

/* A program that reaps every child, or ignores SIGCHLD, makes the call fail instead. */
bool lifeline_has_ended(const lifeline_t *lifeline)
{
    siginfo_t ended = {0};
    return waitid(P_PID, (id_t)lifeline->pid, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0;
}

static int reap(pid_t pid)
{
    int64_t deadline_ns = clock_now_ns() + STOP_SECONDS * SECOND_NS;
    int status = 0;
    while (waitpid(pid, &status, WNOHANG) == 0) {
        if (clock_now_ns() > deadline_ns)
            kill(pid, SIGKILL);
        nanosleep(&(struct timespec){.tv_nsec = MS_NS}, NULL);
    }
    return status;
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

int lifeline_end(lifeline_t *lifeline)
{
    bool is_owner = lifeline->owner == getpid();
    if (lifeline->lifeline_fd >= 0) {
        if (is_owner)
            shutdown(lifeline->lifeline_fd, SHUT_RDWR);
        close(lifeline->lifeline_fd);
    }
    int status = is_owner && lifeline->pid > 0 ? reap(lifeline->pid) : W_EXITCODE(EXIT_FAILURE, 0);
    if (is_owner)
        remove_folder(lifeline->dir);
    *lifeline = (lifeline_t){.lifeline_fd = -1};
    return status;
}
