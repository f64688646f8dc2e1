#include "coordinator/poller.h"

#include "common/base/clock.h"
#include "common/base/lifeline.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

static void read_signals(poller_t *poller)
{
    struct signalfd_siginfo signal;
    while (read(poller->signal_fd, &signal, sizeof signal) == sizeof signal) {
        if (signal.ssi_signo == SIGHUP)
            poller->reload_wanted = true;
        else
            poller->stop_wanted = true;
    }
}

static void read_lifeline(poller_t *poller)
{
    char ignored[64];
    ssize_t got = read(poller->lifeline_fd, ignored, sizeof ignored);
    if (got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN)) {
        poller->stop_wanted = true;
        poller->lifeline_fd = -1;
    }
}

void poller_watch_lifeline(poller_t *poller, int lifeline_fd)
{
    poller->lifeline_fd = lifeline_fd;
    poller->owner_fd = lifeline_watch_owner(lifeline_fd);
    if (poller->owner_fd < 0 && errno == ESRCH)
        poller->stop_wanted = true;
}

static bool may_serve_clients(const poller_t *poller, int64_t now_ns)
{
    return poller->serves_clients && (!poller->medium || now_ns < poller->medium->sure_until_ns);
}

void poller_serve_clients(poller_t *poller)
{
    poller->clients_due_ns = may_serve_clients(poller, clock_now_ns()) ? clients_serve(poller->clients) : 0;
}

void poller_wait(poller_t *poller, int fd, int64_t until_ns)
{
    enum { CALLER, SIGNALS, LIFELINE, OWNER, CLIENTS, STATS, WATCHED };
    int64_t now_ns = clock_now_ns();
    bool is_serving = may_serve_clients(poller, now_ns);
    struct pollfd watched[WATCHED] = {
        [CALLER] = {fd, POLLIN, 0},
        [SIGNALS] = {poller->signal_fd, POLLIN, 0},
        [LIFELINE] = {poller->lifeline_fd, POLLIN, 0},
        [OWNER] = {poller->stop_wanted ? -1 : poller->owner_fd, POLLIN, 0},
        [CLIENTS] = {is_serving ? clients_fd(poller->clients) : -1, POLLIN, 0},
        [STATS] = {poller->shows_stats && poller->stats ? stats_server_fd(poller->stats) : -1, POLLIN, 0},
    };
    int64_t wake_ns = is_serving ? MIN(until_ns, poller->clients_due_ns) : until_ns;
    int64_t sleep_ns = MAX(wake_ns - now_ns, 0);
    ppoll(watched, WATCHED, &(struct timespec){sleep_ns / SECOND_NS, sleep_ns % SECOND_NS}, NULL);

    if (watched[SIGNALS].revents)
        read_signals(poller);
    if (watched[LIFELINE].revents)
        read_lifeline(poller);
    if (watched[OWNER].revents)
        poller->stop_wanted = true;
    if (is_serving && (watched[CLIENTS].revents || clock_now_ns() >= poller->clients_due_ns))
        poller_serve_clients(poller);
    if (watched[STATS].revents)
        stats_server_serve(poller->stats);
}
