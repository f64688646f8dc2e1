#include "coordinator/descriptors.h"

#include "common/base/log.h"
#include "common/shm/control.h"
#include "coordinator/stats/server.h"

#include <dirent.h>
#include <sys/resource.h>

enum {
    /* The usual soft limit of 1,024 is below what the clients alone may need. */
    LIMIT_WANTED = 16384,
    /* The run folder, ZeroMQ, listeners and the data folder, with a journal roll, a snapshot and a reload all at once.
     */
    FIXED = 56 + WORLD_SEGMENTS,
    PER_WORKER = ZONE_SEGMENTS + 1, /* a worker's own process needs fewer */
    LIMIT_PER_STATS_CONNECTION = 16,
    CONNECTIONS_MIN = 16,
    LOCAL_ONLY_CONNECTIONS = 8,
};

static unsigned raise_limit(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur < LIMIT_WANTED)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){MIN(limit.rlim_max, (rlim_t)LIMIT_WANTED), limit.rlim_max});
    getrlimit(RLIMIT_NOFILE, &limit);
    return (unsigned)MIN(limit.rlim_cur, (rlim_t)INT32_MAX);
}

static unsigned count_open(void)
{
    unsigned count = 0;
    DIR *listing = opendir("/proc/self/fd");
    if (!listing)
        return 0;
    for (const struct dirent *entry; (entry = readdir(listing));)
        count += entry->d_name[0] != '.';
    closedir(listing);
    return count;
}

/* Room for more workers is set aside while that leaves connections a third of the limit. */
static descriptor_shares_t share(unsigned limit, unsigned inherited, unsigned workers)
{
    descriptor_shares_t shares = {.limit = limit, .workers = workers};
    shares.stats_connections = MIN(limit / LIMIT_PER_STATS_CONNECTION, (unsigned)STATS_CONNECTIONS_MAX);
    unsigned own = inherited + FIXED + shares.stats_connections + workers * PER_WORKER;
    for (; shares.workers < WORKERS_MAX && own + PER_WORKER <= limit - limit / 3; shares.workers++)
        own += PER_WORKER;
    if (limit >= own + CONNECTIONS_MIN) {
        shares.connections = limit - own;
        shares.tcp_connections = shares.connections - LOCAL_ONLY_CONNECTIONS;
    }
    return shares;
}

bool descriptors_share_out(unsigned workers, descriptor_shares_t *shares)
{
    unsigned limit = raise_limit();
    unsigned inherited = count_open();
    *shares = share(limit, inherited, workers);
    if (shares->connections)
        return true;
    unsigned needed = limit;
    while (!share(needed, inherited, workers).connections)
        needed++;
    log_error("the limit of %u open files is too low for %u worker%s: raise `ulimit -n` to at least %u", limit, workers,
              workers == 1 ? "" : "s", needed);
    return false;
}
