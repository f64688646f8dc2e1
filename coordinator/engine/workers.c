#include "coordinator/engine/workers.h"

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

bool workers_open(workers_t *workers, memory_t *memory, void (*wait)(void *, int, int), void *context)
{
    *workers =
        (workers_t){.memory = memory, .wait = wait, .context = context, .epoll_fd = epoll_create1(EPOLL_CLOEXEC)};
    if (workers->epoll_fd < 0)
        log_error("cannot watch workers: %s", strerror(errno));
    return workers->epoll_fd >= 0 && worker_program_open(&workers->program);
}

static int reap(workers_t *workers, unsigned zone)
{
    int status = 0;
    while (workers->pids[zone] && waitpid(workers->pids[zone], &status, 0) < 0 && errno == EINTR)
        continue;
    workers->pids[zone] = 0;
    return status;
}

void workers_stop(workers_t *workers)
{
    for (unsigned zone = 0; zone < workers->count; zone++) {
        if (workers->pids[zone])
            kill(workers->pids[zone], SIGKILL);
    }
    for (unsigned zone = 0; zone < workers->count; zone++) {
        reap(workers, zone);
        close(workers->sockets[zone]);
    }
    workers->stops += workers->count > 0;
    workers->count = 0;
}

void workers_close(workers_t *workers)
{
    workers_stop(workers);
    worker_program_close(&workers->program);
    if (workers->epoll_fd > 0)
        close(workers->epoll_fd);
}

static fate_t fail(workers_t *workers, fate_t fate)
{
    workers_stop(workers);
    workers->failures++;
    CRASH_POINT("workers_reaped");
    return fate;
}

/* Its socket has closed, so it is dead or dying. */
static fate_t diagnose_death(workers_t *workers, unsigned zone)
{
    int pid = workers->pids[zone];
    int status = reap(workers, zone);
    if (WIFSIGNALED(status)) {
        int signal = WTERMSIG(status);
        log_warning("the worker of zone %u (pid %d) died: %s; rolling back", zone, pid, strsignal(signal));
        bool own_fault = signal == SIGSEGV || signal == SIGBUS || signal == SIGABRT || signal == SIGFPE ||
                         signal == SIGILL || signal == SIGTRAP;
        return fail(workers, own_fault ? FATE_CRASHED : FATE_KILLED);
    }
    if (WEXITSTATUS(status) == EXIT_STARVED) {
        workers->memory->shortage = workers->memory->control->zones[zone].shortage;
        return fail(workers, FATE_STARVED);
    }
    if (WEXITSTATUS(status) == EXIT_OUT_OF_PRIVATE_MEMORY) {
        workers->memory->shortage = (shortage_t){.of = SHORT_OF_PRIVATE_MEMORY};
        return fail(workers, FATE_STARVED);
    }
    if (WEXITSTATUS(status) == EXIT_DAMAGED)
        return fail(workers, FATE_DAMAGED);
    log_warning("the worker of zone %u (pid %d) exited with status %d; rolling back", zone, pid, WEXITSTATUS(status));
    return fail(workers, FATE_CRASHED);
}

static bool any_is_stopped(const workers_t *workers)
{
    for (unsigned zone = 0; zone < workers->count; zone++) {
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)workers->pids[zone], &info, WSTOPPED | WNOHANG) == 0 && info.si_pid) {
            log_warning("the worker of zone %u (pid %d) was stopped; rolling back", zone, (int)info.si_pid);
            return true;
        }
    }
    return false;
}

static uint64_t total_progress(const workers_t *workers)
{
    uint64_t progress = 0;
    for (unsigned zone = 0; zone < workers->count; zone++)
        progress += atomic_load_explicit(&workers->memory->control->zones[zone].progress, memory_order_relaxed);
    return progress;
}

/* Takes the answers that have come off `*awaited`. */
static fate_t read_answers(workers_t *workers, unsigned *awaited)
{
    struct epoll_event ready[WORKERS_MAX];
    int count = epoll_wait(workers->epoll_fd, ready, WORKERS_MAX, 0);
    for (int i = 0; i < count; i++) {
        char byte = 0;
        ssize_t got = recv(workers->sockets[ready[i].data.u32], &byte, 1, MSG_DONTWAIT);
        if (got == 1)
            --*awaited;
        else if (got == 0 || (errno != EINTR && errno != EAGAIN))
            return diagnose_death(workers, ready[i].data.u32);
    }
    return FATE_DONE;
}

static fate_t await_answers(workers_t *workers)
{
    int64_t look_at_ns = clock_now_ns() + LOOK_EVERY_MS * MS_NS;
    uint64_t progress = 0;
    for (unsigned awaited = workers->count, idle_looks = 0; awaited;) {
        if (workers->wait)
            workers->wait(workers->context, workers->epoll_fd, LOOK_EVERY_MS);
        else
            poll(&(struct pollfd){.fd = workers->epoll_fd, .events = POLLIN}, 1, LOOK_EVERY_MS);
        fate_t fate = read_answers(workers, &awaited);
        if (fate != FATE_DONE)
            return fate;
        if (!awaited || clock_now_ns() < look_at_ns)
            continue;
        look_at_ns = clock_now_ns() + LOOK_EVERY_MS * MS_NS;
        if (any_is_stopped(workers))
            return fail(workers, FATE_KILLED);
        idle_looks = progress == total_progress(workers) ? idle_looks + 1 : 0;
        progress = total_progress(workers);
        if (idle_looks == HUNG_LOOKS) {
            log_warning("no worker has made progress for %d seconds; rolling back", HUNG_LOOKS * LOOK_EVERY_MS / 1000);
            return fail(workers, FATE_CRASHED);
        }
    }
    return FATE_DONE;
}

/* A worker gets the world's segments, its own, and those of other zones that it may read. */
static void pass_descriptors(const workers_t *workers, unsigned zone, int socket, posix_spawn_file_actions_t *actions)
{
    const control_block_t *control = workers->memory->control;
    posix_spawn_file_actions_adddup2(actions, socket, socket);
    posix_spawn_file_actions_adddup2(actions, workers->memory->control_fd, workers->memory->control_fd);
    for (unsigned i = 0; i < WORLD_SEGMENTS; i++)
        posix_spawn_file_actions_adddup2(actions, control->segments[i].fd, control->segments[i].fd);
    for (unsigned other = 0; other < control->workers; other++) {
        const segment_info_t *segments = control->zones[other].segments;
        for (unsigned i = other == zone ? 0 : SEGMENT_PREY; i < ZONE_SEGMENTS; i++)
            posix_spawn_file_actions_adddup2(actions, segments[i].fd, segments[i].fd);
    }
}

/* In a process group of its own, so that a terminal's Ctrl-C reaches only the coordinator. Returns an errno. */
static int spawn(workers_t *workers, unsigned zone, int socket)
{
    char numbers[3][16];
    snprintf(numbers[0], sizeof numbers[0], "%u", zone);
    snprintf(numbers[1], sizeof numbers[1], "%d", workers->memory->control_fd);
    snprintf(numbers[2], sizeof numbers[2], "%d", socket);
    char file[32];
    int program = worker_program_fd(&workers->program);
    snprintf(file, sizeof file, "/proc/self/fd/%d", program);
    char *argv[] = {workers->program.path, numbers[0], numbers[1], numbers[2], NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    pass_descriptors(workers, zone, socket, &actions);
    posix_spawn_file_actions_adddup2(&actions, program, program); /* valgrind opens it again after its own exec */
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &none);
    close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC); /* the NATS library leaves its socket open across exec */
    int error = posix_spawn(&workers->pids[zone], file, &actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static int start_worker(workers_t *workers, unsigned zone)
{
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)
        return errno;
    workers->pids[zone] = 0;
    workers->sockets[zone] = pair[0];
    workers->count++;
    struct epoll_event interest = {.events = EPOLLIN, .data.u32 = zone};
    int error =
        epoll_ctl(workers->epoll_fd, EPOLL_CTL_ADD, pair[0], &interest) == 0 ? spawn(workers, zone, pair[1]) : errno;
    close(pair[1]);
    return error;
}

fate_t workers_start(workers_t *workers)
{
    control_block_t *control = workers->memory->control;
    if (workers->count)
        return FATE_DONE;
    memset(&control->barrier, 0, sizeof control->barrier);
    for (unsigned zone = 0; zone < control->workers; zone++) {
        int error = start_worker(workers, zone);
        if (error) {
            log_warning("cannot start %s: %s", workers->program.path, strerror(error));
            return fail(workers, FATE_CRASHED);
        }
    }
    return await_answers(workers);
}

fate_t workers_order(workers_t *workers)
{
    fate_t fate = workers_start(workers);
    if (fate != FATE_DONE)
        return fate;
    workers->memory->control->extra_slices_taken = 0;
    /* A send can fail only if the worker is dead, which the wait finds out. */
    for (unsigned zone = 0; zone < workers->count; zone++)
        send(workers->sockets[zone], "", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
    CRASH_POINT("order_sent");
    fate = await_answers(workers);
    return fate == FATE_DONE && !memory_follow_outboxes(workers->memory) ? fail(workers, FATE_STARVED) : fate;
}

void workers_check(workers_t *workers)
{
    unsigned awaited = 0;
    read_answers(workers, &awaited);
}
