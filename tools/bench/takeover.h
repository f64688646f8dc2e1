/* A standby for the benchmark's cluster, and how long its takeover holds the world up. */
#ifndef TOOLS_BENCH_TAKEOVER_H
#define TOOLS_BENCH_TAKEOVER_H

#include "tools/bench/driver.h"
#include "tools/support/private_cluster.h"

typedef enum { TAKEOVER_NONE, TAKEOVER_HANDOVER, TAKEOVER_KILL, TAKEOVER_FREEZE } takeover_kind_t;

/* Zero all but the first two. */
typedef struct {
    takeover_kind_t kind;
    private_cluster_t *leader;
    private_cluster_t standby; /* its pid is 0 while there is none */
    char addresses[2 * (PATH_MAX + 32)];
    bool has_struck;
} takeover_t;

/* With the leader's run folder if `data` is a folder, as on one host, and otherwise with its own. `extra` are its other
 * arguments. Returns an exit status, and sets `addresses` for the driver, or leaves it empty. */
int takeover_start_standby(takeover_t *takeover, const char *data, unsigned workers, const char *const *extra);

/* Plays on in real time, ends the leader's lead, and gives the longest time between two ticks, less one tick. Says why
 * it fails. */
bool takeover_time(takeover_t *takeover, driver_t *driver, play_t *play, int64_t *delay_ns);

/* Stops the leader and any standby, and returns an exit status. */
int takeover_stop(takeover_t *takeover);

#endif
