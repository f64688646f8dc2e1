#include "tests/play/rig.h"

#include "common/base/clock.h"
#include "common/base/vec.h"
#include "tools/support/private_cluster.h"
#include "tools/support/program.h"
#include "tools/support/stats_query.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READY_FD = 9, LOG_TAIL_BYTES = 3000 };

bool play_rig_open(play_rig_t *rig)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(rig->scratch, sizeof rig->scratch, "%s/agro-play.XXXXXX", temporary ? temporary : "/tmp");
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || !mkdtemp(rig->scratch))
        return false;
    snprintf(rig->world, sizeof rig->world, "%s/world.ini", rig->scratch);
    snprintf(rig->run_dir, sizeof rig->run_dir, "%s/run", rig->scratch);
    snprintf(rig->data, sizeof rig->data, "%s/data", rig->scratch);
    snprintf(rig->log, sizeof rig->log, "%s/log", rig->scratch);
    return true;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void play_rig_close(play_rig_t *rig)
{
    play_rig_end(rig, SIGKILL);
    play_rig_is_deserted();
    nftw(rig->scratch, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

/* The child of a process with threads may not allocate, so all is made ready before the fork. */
static pid_t launch(const play_rig_t *rig, const char *const *arguments, int ready_fd)
{
    char limit[24];
    snprintf(limit, sizeof limit, "%" PRIu64, rig->shared_bytes_max);
    if ((rig->crash ? setenv("AGRO_CRASH", rig->crash, 1) : unsetenv("AGRO_CRASH")) != 0 ||
        (rig->shared_bytes_max && setenv("AGRO_SHM_LIMIT", limit, 1) != 0))
        return -1;
    pid_t pid = fork();
    if (pid != 0) {
        unsetenv("AGRO_SHM_LIMIT");
        return pid;
    }
    int log = open(rig->log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (log >= 0 && dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0 && dup2(ready_fd, READY_FD) >= 0 &&
        fcntl(READY_FD, F_SETFD, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0)
        execv(arguments[0], (char *const *)arguments);
    _exit(127);
}

bool play_rig_start(play_rig_t *rig)
{
    char program[PATH_MAX], workers[16], seed[24], seconds[16];
    snprintf(workers, sizeof workers, "%u", rig->workers);
    snprintf(seed, sizeof seed, "%" PRIu64, rig->shuffle_seed);
    snprintf(seconds, sizeof seconds, "%u", MAX(rig->snapshot_seconds, 1));
    const char *arguments[20] = {program, rig->world, "--dir", rig->run_dir, "--workers", workers, "--ready-fd", "9"};
    const char **more = arguments + 8;
    if (!rig->is_real_time)
        *more++ = "--stepped";
    if (rig->is_standby)
        *more++ = "--standby";
    if (rig->shuffle_seed) {
        *more++ = "--shuffle-zones";
        *more++ = seed;
    }
    if (rig->keeps_data) {
        *more++ = "--data";
        *more++ = rig->data;
        *more++ = "--snapshot-every";
        *more++ = seconds;
    }
    int ready[2];
    if (!program_path(NULL, "agro-coordinator", program) || pipe2(ready, O_CLOEXEC) != 0)
        return false;
    pid_t pid = launch(rig, arguments, ready[1]);
    rig->pid = MAX(pid, 0);
    close(ready[1]);
    char byte;
    struct pollfd wait = {ready[0], POLLIN, 0};
    bool is_ready = poll(&wait, 1, RIG_WAIT_MS) == 1 && read(ready[0], &byte, 1) == 1;
    close(ready[0]);
    /* A coordinator that gives up closes the pipe first, and its exit status tells that apart from a kill. */
    for (int waited_ms = 0; !is_ready && waited_ms < RIG_WAIT_MS / 10 && !play_rig_has_ended(rig); waited_ms++)
        usleep(1000);
    if (!is_ready)
        play_rig_end(rig, SIGQUIT);
    return is_ready;
}

static bool has_named_segments(pid_t pid)
{
    char pattern[64];
    glob_t found;
    snprintf(pattern, sizeof pattern, "/dev/shm/agro-%d-*", pid);
    if (glob(pattern, 0, NULL, &found) != 0)
        return false;
    globfree(&found);
    return true;
}

bool play_rig_has_ended(play_rig_t *rig)
{
    if (rig->pid && waitpid(rig->pid, &rig->status, WNOHANG) == rig->pid) {
        rig->left_a_segment |= has_named_segments(rig->pid);
        rig->pid = 0;
    }
    return !rig->pid;
}

void play_rig_end(play_rig_t *rig, int signal)
{
    if (!rig->pid)
        return;
    kill(rig->pid, signal);
    int64_t deadline_ns = clock_now_ns() + RIG_WAIT_MS * MS_NS;
    while (!play_rig_has_ended(rig)) {
        if (clock_now_ns() > deadline_ns)
            kill(rig->pid, SIGKILL);
        usleep(500);
    }
}

bool play_rig_is_deserted(void)
{
    int64_t deadline_ns = clock_now_ns() + RIG_WAIT_MS * MS_NS;
    for (pid_t pid; (pid = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (clock_now_ns() > deadline_ns)
            return false;
        if (pid == 0)
            usleep(500);
    }
    return errno == ECHILD;
}

static uint64_t number_in(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

bool play_rig_stats(const play_rig_t *rig, play_stats_t *stats)
{
    agro_error_t error;
    json_t *answer =
        stats_query_of(rig->run_dir, rig->is_standby ? STATS_OF_STANDBY : STATS_OF_LEADER_OR_STANDBY, &error);
    if (!answer)
        return false;
    const char *role = json_string_value(json_object_get(answer, "role"));
    const json_t *zones = json_object_get(answer, "zones");
    *stats = (play_stats_t){.recoveries = number_in(answer, "recoveries"),
                            .next_tick = number_in(answer, "tick"),
                            .pid = (pid_t)number_in(answer, "pid"),
                            .leads = role && strcmp(role, "leader") == 0};
    stats->worker_count = (unsigned)MIN(json_array_size(zones), (size_t)WORKERS_MAX);
    for (unsigned i = 0; i < stats->worker_count; i++) {
        const json_t *zone = json_array_get(zones, i);
        stats->workers[i] = (pid_t)number_in(zone, "pid");
        stats->entities += number_in(zone, "entities");
        stats->handoffs += number_in(zone, "handoffs_out");
        stats->messages += number_in(zone, "messages_out");
    }
    json_decref(answer);
    return stats->worker_count > 0;
}

/* 0 if there is no such process. */
static pid_t parent_of(pid_t pid)
{
    char path[64], line[512] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    const char *name_end = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    fclose(file);
    return name_end ? (pid_t)strtol(name_end + strlen(") S "), NULL, 10) : 0;
}

bool play_rig_signal_worker(const play_rig_t *rig, pid_t worker, int signal)
{
    return worker > 0 && rig->pid && parent_of(worker) == rig->pid && kill(worker, signal) == 0;
}

/* With a parent, only the entries that name its children. */
static unsigned count_entries(const char *path, pid_t parent)
{
    unsigned count = 0;
    DIR *folder = opendir(path);
    if (!folder)
        return 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += parent ? parent_of((pid_t)strtol(entry->d_name, NULL, 10)) == parent : entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

typedef VEC(uint64_t) inodes_t;

static void note_inode(inodes_t *seen, uint64_t inode)
{
    for (size_t i = 0; i < seen->count; i++)
        if (seen->at[i] == inode)
            return;
    *VEC_ADD(seen) = inode;
}

static void note_mapped_segments(inodes_t *seen, pid_t pid)
{
    char path[64], line[PATH_MAX + 128], access[8], inode[32];
    snprintf(path, sizeof path, "/proc/%d/maps", pid);
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    while (fgets(line, sizeof line, file))
        if (sscanf(line, "%*s %7s %*s %*s %31s", access, inode) == 2 && access[3] == 's')
            note_inode(seen, strtoull(inode, NULL, 10));
    fclose(file);
}

/* A segment lives as long as it is mapped or open. */
static unsigned count_segments(pid_t pid)
{
    char pattern[64];
    inodes_t seen = {0};
    glob_t descriptors;
    struct stat shared, status;
    note_mapped_segments(&seen, pid);
    snprintf(pattern, sizeof pattern, "/proc/%d/fd/*", pid);
    if (stat("/dev/shm", &shared) == 0 && glob(pattern, 0, NULL, &descriptors) == 0) {
        for (size_t i = 0; i < descriptors.gl_pathc; i++)
            if (stat(descriptors.gl_pathv[i], &status) == 0 && status.st_dev == shared.st_dev && !status.st_nlink)
                note_inode(&seen, status.st_ino);
        globfree(&descriptors);
    }
    unsigned count = (unsigned)seen.count;
    VEC_FREE(&seen);
    return count;
}

play_holdings_t play_rig_holdings(const play_rig_t *rig)
{
    char descriptors[64];
    snprintf(descriptors, sizeof descriptors, "/proc/%d/fd", rig->pid);
    return (play_holdings_t){count_entries(descriptors, 0), count_segments(rig->pid), count_entries("/proc", rig->pid),
                             count_entries(rig->run_dir, 0)};
}

bool play_rig_logged_a_bug(const play_rig_t *rig, char *line, size_t line_bytes)
{
    FILE *file = fopen(rig->log, "re");
    if (!file)
        return false;
    bool found = false;
    while (!found && fgets(line, (int)line_bytes, file))
        found = strstr(line, "Sanitizer") || strstr(line, "runtime error") || strstr(line, "Assertion") ||
                (strstr(line, ") died: ") && !strstr(line, ") died: Killed"));
    fclose(file);
    return found;
}

void play_rig_show_log(const play_rig_t *rig)
{
    char tail[LOG_TAIL_BYTES];
    FILE *file = fopen(rig->log, "re");
    if (!file)
        return;
    fseek(file, -LOG_TAIL_BYTES, SEEK_END);
    size_t bytes = fread(tail, 1, sizeof tail, file);
    fclose(file);
    fprintf(stderr, "The cluster's log ends:\n%.*s\n", (int)bytes, tail);
}
