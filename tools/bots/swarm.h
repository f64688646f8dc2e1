/* One run of bots: a Lua script played by many bots through one client of a cluster. */
#ifndef TOOLS_BOTS_SWARM_H
#define TOOLS_BOTS_SWARM_H

#include "tools/bots/results.h"
#include "tools/support/connection.h"

enum { BOTS_MAX = 200000 };

typedef struct {
    connection_t connection;
    const char *script;  /* a path, or the name of a shipped script */
    uint64_t count;      /* 0 for the script's own, else 100 */
    int64_t duration_us; /* of world time; 0 for the script's own, else a minute */
    uint64_t seed;
    bool meter;                 /* ask for `meter` events */
    bool quiet;                 /* show no progress */
    const char *const *options; /* KEY=VALUE, for agro.options */
    size_t option_count;
} swarm_config_t;

typedef struct swarm swarm_t;

/* Each function that returns an exit status has said what is wrong. From swarm_open on, SIGINT and SIGTERM end play
 * early; a second ends the process. */

/* Loads the script, connects and reads the world. `config` must last until the swarm is closed. */
int swarm_open(const swarm_config_t *config, swarm_t **opened);

/* Plays until the time is up, every bot has returned, or the script stops or fails. */
int swarm_play(swarm_t *swarm);

const results_t *swarm_results(const swarm_t *swarm);

/* Despawns what the script spawned, and frees the swarm. */
int swarm_close(swarm_t *swarm);

#endif
