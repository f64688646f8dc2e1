#include "coordinator/engine/crew.h"

#include "common/base/clock.h"
#include "common/base/crash.h"
#include "common/base/log.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Hanging is counted in looks, not by the clock, so that a machine that was suspended does not seem hung. */
enum { LOOK_EVERY_MS = 20, HUNG_LOOKS = 250 };

bool crew_open(crew_t *crew, memory_t *memory, void (*wait)(void *, int, int), void *context)
{
    *crew = (crew_t){.memory = memory, .wait = wait, .context = context, .epoll_fd = epoll_create1(EPOLL_CLOEXEC)};
    char self[PATH_MAX - 32] = "";
    char *slash = readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? strrchr(self, '/') : NULL;
    if (slash)
        snprintf(crew->program, sizeof crew->program, "%.*s/agro-zoneworker", (int)(slash - self), self);
    if (crew->epoll_fd < 0 || access(crew->program, X_OK) != 0) {
        log_error("cannot use %s, which must be beside the coordinator: %s", crew->program, strerror(errno));
        return false;
    }
    return true;
}

static int reap(crew_t *crew, unsigned zone)
{
    int status = 0;
    while (crew->pids[zone] && waitpid(crew->pids[zone], &status, 0) < 0 && errno == EINTR)
        continue;
    crew->pids[zone] = 0;
    return status;
}

void crew_stop(crew_t *crew)
{
    for (unsigned zone = 0; zone < crew->count; zone++) {
        if (crew->pids[zone])
            kill(crew->pids[zone], SIGKILL);
    }
    for (unsigned zone = 0; zone < crew->count; zone++) {
        reap(crew, zone);
        close(crew->sockets[zone]);
    }
    crew->count = 0;
}

void crew_close(crew_t *crew)
{
    crew_stop(crew);
    for (unsigned zone = 0; zone < WORKERS_MAX; zone++) {
        char name[32];
        snprintf(name, sizeof name, ZONE_SOCKET_FORMAT, zone);
        unlink(name);
    }
    if (crew->epoll_fd > 0)
        close(crew->epoll_fd);
}

static fate_t fail(crew_t *crew, fate_t fate)
{
    crew_stop(crew);
    crew->failures++;
    CRASH_POINT("workers_reaped");
    return fate;
}

/* Its socket has closed, so it is dead or dying. */
static fate_t mourn(crew_t *crew, unsigned zone)
{
    int pid = crew->pids[zone];
    int status = reap(crew, zone);
    if (WIFSIGNALED(status)) {
        int signal = WTERMSIG(status);
        log_warning("the worker of zone %u (pid %d) died: %s; rolling back", zone, pid, strsignal(signal));
        bool own_fault = signal == SIGSEGV || signal == SIGBUS || signal == SIGABRT || signal == SIGFPE ||
                         signal == SIGILL || signal == SIGTRAP;
        return fail(crew, own_fault ? FATE_CRASHED : FATE_KILLED);
    }
    if (WEXITSTATUS(status) == EXIT_STARVED) {
        crew->memory->starved_bytes = crew->memory->control->zones[zone].starved_bytes;
        return fail(crew, FATE_STARVED);
    }
    if (WEXITSTATUS(status) == EXIT_DAMAGED)
        return fail(crew, FATE_DAMAGED);
    log_warning("the worker of zone %u (pid %d) exited with status %d; rolling back", zone, pid, WEXITSTATUS(status));
    return fail(crew, FATE_CRASHED);
}

static bool any_is_stopped(const crew_t *crew)
{
    for (unsigned zone = 0; zone < crew->count; zone++) {
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)crew->pids[zone], &info, WSTOPPED | WNOHANG) == 0 && info.si_pid) {
            log_warning("the worker of zone %u (pid %d) was stopped; rolling back", zone, (int)info.si_pid);
            return true;
        }
    }
    return false;
}

static uint64_t total_progress(const crew_t *crew)
{
    uint64_t progress = 0;
    for (unsigned zone = 0; zone < crew->count; zone++)
        progress += atomic_load_explicit(&crew->memory->control->zones[zone].progress, memory_order_relaxed);
    return progress;
}

/* Takes the answers that have come off `*awaited`. */
static fate_t read_answers(crew_t *crew, unsigned *awaited)
{
    struct epoll_event ready[WORKERS_MAX];
    int count = epoll_wait(crew->epoll_fd, ready, WORKERS_MAX, 0);
    for (int i = 0; i < count; i++) {
        char byte = 0;
        ssize_t got = recv(crew->sockets[ready[i].data.u32], &byte, 1, MSG_DONTWAIT);
        if (got == 1)
            --*awaited;
        else if (got == 0 || (errno != EINTR && errno != EAGAIN))
            return mourn(crew, ready[i].data.u32);
    }
    return FATE_DONE;
}

static fate_t await_answers(crew_t *crew)
{
    int64_t look_at_ns = clock_now_ns() + LOOK_EVERY_MS * MS_NS;
    uint64_t progress = 0;
    for (unsigned awaited = crew->count, idle_looks = 0; awaited;) {
        if (crew->wait)
            crew->wait(crew->context, crew->epoll_fd, LOOK_EVERY_MS);
        else
            poll(&(struct pollfd){.fd = crew->epoll_fd, .events = POLLIN}, 1, LOOK_EVERY_MS);
        fate_t fate = read_answers(crew, &awaited);
        if (fate != FATE_DONE)
            return fate;
        if (!awaited || clock_now_ns() < look_at_ns)
            continue;
        look_at_ns = clock_now_ns() + LOOK_EVERY_MS * MS_NS;
        if (any_is_stopped(crew))
            return fail(crew, FATE_KILLED);
        idle_looks = progress == total_progress(crew) ? idle_looks + 1 : 0;
        progress = total_progress(crew);
        if (idle_looks == HUNG_LOOKS) {
            log_warning("no worker has made progress for %d seconds; rolling back", HUNG_LOOKS * LOOK_EVERY_MS / 1000);
            return fail(crew, FATE_CRASHED);
        }
    }
    return FATE_DONE;
}

/* A worker gets the world's segments, its own, and those of other zones that it may read. */
static void pass_descriptors(const crew_t *crew, unsigned zone, int socket, posix_spawn_file_actions_t *actions)
{
    const control_block_t *control = crew->memory->control;
    posix_spawn_file_actions_adddup2(actions, socket, socket);
    posix_spawn_file_actions_adddup2(actions, crew->memory->control_fd, crew->memory->control_fd);
    for (unsigned i = 0; i < WORLD_SEGMENTS; i++)
        posix_spawn_file_actions_adddup2(actions, control->segments[i].fd, control->segments[i].fd);
    for (unsigned other = 0; other < control->workers; other++) {
        const segment_info_t *segments = control->zones[other].segments;
        for (unsigned i = other == zone ? 0 : SEGMENT_PREY; i < ZONE_SEGMENTS; i++)
            posix_spawn_file_actions_adddup2(actions, segments[i].fd, segments[i].fd);
    }
}

/* In a process group of its own, so that a terminal's Ctrl-C reaches only the coordinator. Returns an errno. */
static int spawn(crew_t *crew, unsigned zone, int socket)
{
    char numbers[3][16];
    snprintf(numbers[0], sizeof numbers[0], "%u", zone);
    snprintf(numbers[1], sizeof numbers[1], "%d", crew->memory->control_fd);
    snprintf(numbers[2], sizeof numbers[2], "%d", socket);
    char *argv[] = {crew->program, numbers[0], numbers[1], numbers[2], NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    pass_descriptors(crew, zone, socket, &actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &none);
    int error = posix_spawn(&crew->pids[zone], crew->program, &actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static int start_worker(crew_t *crew, unsigned zone)
{
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)
        return errno;
    crew->pids[zone] = 0;
    crew->sockets[zone] = pair[0];
    crew->count++;
    struct epoll_event interest = {.events = EPOLLIN, .data.u32 = zone};
    int error = epoll_ctl(crew->epoll_fd, EPOLL_CTL_ADD, pair[0], &interest) == 0 ? spawn(crew, zone, pair[1]) : errno;
    close(pair[1]);
    return error;
}

fate_t crew_muster(crew_t *crew)
{
    control_block_t *control = crew->memory->control;
    if (crew->count)
        return FATE_DONE;
    memset(&control->barrier, 0, sizeof control->barrier);
    for (unsigned zone = 0; zone < control->workers; zone++) {
        int error = start_worker(crew, zone);
        if (error) {
            log_warning("cannot start %s: %s", crew->program, strerror(error));
            return fail(crew, FATE_CRASHED);
        }
    }
    return await_answers(crew);
}

fate_t crew_order(crew_t *crew)
{
    fate_t fate = crew_muster(crew);
    if (fate != FATE_DONE)
        return fate;
    /* A send can fail only if the worker is dead, which the wait finds out. */
    for (unsigned zone = 0; zone < crew->count; zone++)
        send(crew->sockets[zone], "", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
    CRASH_POINT("order_sent");
    fate = await_answers(crew);
    return fate == FATE_DONE && !memory_follow_outboxes(crew->memory) ? fail(crew, FATE_STARVED) : fate;
}

void crew_check(crew_t *crew)
{
    unsigned awaited = 0;
    read_answers(crew, &awaited);
}
