/* A swarm is one run of bots: a Lua script played by many bots through one client of a cluster. This is what it
 * holds, and its clock; swarm_play.h runs it. */
#ifndef TOOLS_BOTS_SWARM_H
#define TOOLS_BOTS_SWARM_H

#include "tools/bots/atlas.h"
#include "tools/bots/crowd.h"
#include "tools/bots/listeners.h"
#include "tools/bots/pending.h"
#include "tools/bots/results.h"
#include "tools/support/connection.h"

enum { BOTS_MAX = 200000 };

typedef struct {
    connection_t connection;
    const char *script;  /* a path, or the name of a shipped script */
    const char *world;   /* the file that names the maps; NULL for the cluster's own */
    uint64_t count;      /* 0 for the script's own, else 100 */
    int64_t duration_us; /* of world time; 0 for the script's own, else a minute */
    uint64_t seed;
    bool meter;                 /* ask for `meter` events */
    bool quiet;                 /* show no progress */
    const char *const *options; /* KEY=VALUE, for agro.options */
    size_t option_count;
} swarm_config_t;

typedef struct {
    const swarm_config_t *config;
    tasks_t tasks;
    agro_client_t *client;
    agro_client_t *leg_client; /* NULL until the script listens for legs */
    pending_t pending;
    crowd_t crowd;
    atlas_t atlas;
    listeners_t listeners;
    results_t results;
    findings_t findings; /* scratch for searches */
    int64_t start_ns;    /* on the monotonic clock */
    uint64_t start_tick;
    int64_t duration_us;
    int64_t now_us; /* since the start: the time for which the running task was due */
    uint64_t next_id, last_id;
    int run_folder_fd;   /* locked by the run that has the lowest ids; or -1 */
    int64_t lost_at_ns;  /* when the cluster went out of reach, or 0 */
    int64_t heard_at_ns; /* when it last sent anything, or a signal had yet to come */
    bool cut_off;        /* from the cluster, for good */
    bool stopping, failed;
} swarm_t;

/* Says why the bots stop, unless they are cut off already. */
void swarm_cut_off(swarm_t *swarm, const char *cause);

/* Opens `leg_client`. Legs cost the cluster, and a connection cannot change what it asked for, so they get their own.
 */
bool swarm_ask_for_legs(swarm_t *swarm);

/* The first tick that is not known to have committed. */
uint64_t swarm_next_tick(const swarm_t *swarm);

/* The time since the start, by the wall clock, or by ticks on a stepped cluster. */
int64_t swarm_clock_us(const swarm_t *swarm);

/* The same, always by the wall clock. */
int64_t swarm_wall_us(const swarm_t *swarm);

#endif
