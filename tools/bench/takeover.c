#include "tools/bench/takeover.h"

#include "common/base/clock.h"
#include "common/base/complain.h"
#include "common/base/rundir.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PATIENCE_NS (60 * SECOND_NS)

/* As a game would, it holds input back while much is unacknowledged. */
enum { WORDS_MAX = 16, TICKS_EACH_SIDE = TICKS_PER_SECOND, IN_FLIGHT_MAX = 4 };

int takeover_start_standby(takeover_t *takeover, const char *data, unsigned workers, const char *const *extra)
{
    bool shares_host = !strstr(data, "://");
    const char *arguments[WORDS_MAX] = {"--standby", "--dir", takeover->leader->dir};
    for (size_t count = shares_host ? 3 : 1; count < WORDS_MAX; count++)
        arguments[count] = *extra ? *extra++ : NULL;
    int status =
        private_cluster_start(&(private_cluster_config_t){.workers = workers, .extra = arguments}, &takeover->standby);
    if (!shares_host)
        snprintf(takeover->addresses, sizeof takeover->addresses,
                 "ipc://%s/" RUNDIR_CLIENT_SOCKET ",ipc://%s/" RUNDIR_CLIENT_SOCKET, takeover->leader->dir,
                 takeover->standby.dir);
    return status;
}

/* A signal falls at any point of a tick, by the chance of the run. */
static bool strike(takeover_t *takeover, driver_t *driver)
{
    takeover->has_struck = true;
    if (takeover->kind == TAKEOVER_HANDOVER)
        return agro_handover(driver->client, NULL) == AGRO_OK ||
               complain(false, "%s", agro_last_error(driver->client)->message);
    return kill(takeover->leader->pid, takeover->kind == TAKEOVER_KILL ? SIGKILL : SIGSTOP) == 0 ||
           complain(false, "cannot signal the leader: %s", strerror(errno));
}

static bool play_tick(driver_t *driver, play_t *play, int64_t *due_ns)
{
    *due_ns += TICK_NS;
    return (agro_unacknowledged(driver->client) >= IN_FLIGHT_MAX || driver_send(driver, play_next(play))) &&
           driver_receive_until(driver, *due_ns);
}

static bool play_a_while(driver_t *driver, play_t *play, int64_t *due_ns)
{
    for (unsigned tick = 0; tick < TICKS_EACH_SIDE; tick++)
        if (!play_tick(driver, play, due_ns))
            return false;
    return true;
}

bool takeover_time(takeover_t *takeover, driver_t *driver, play_t *play, int64_t *delay_ns)
{
    int64_t due_ns = clock_now_ns();
    if (!play_a_while(driver, play, &due_ns))
        return false;
    driver->may_reconnect = true;
    driver->longest_pause_ns = 0;
    if (!strike(takeover, driver))
        return false;
    for (int64_t end_ns = due_ns + PATIENCE_NS; !driver->reconnections;) {
        if (due_ns > end_ns)
            return complain(false, "the standby has not taken over after a minute");
        if (!play_tick(driver, play, &due_ns))
            return false;
    }
    if (!play_a_while(driver, play, &due_ns) || !driver_await(driver, 0))
        return false;
    *delay_ns = driver->longest_pause_ns - TICK_NS;
    return true;
}

/* The standby first, or the leader would hand over to it. */
int takeover_stop(takeover_t *takeover)
{
    int status = takeover->standby.pid ? private_cluster_stop(&takeover->standby) : EXIT_SUCCESS;
    if (!takeover->has_struck || takeover->kind == TAKEOVER_HANDOVER)
        return private_cluster_stop(takeover->leader) | status;
    kill(takeover->leader->pid, SIGKILL);
    lifeline_end(takeover->leader);
    return status;
}
