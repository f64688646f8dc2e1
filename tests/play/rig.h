/* A real cluster in a scratch folder, which can be killed in parts, restarted and searched for leaks.
 * This process adopts orphans, so it sees any worker that outlives its coordinator. One rig runs at a time. */
#ifndef TESTS_PLAY_RIG_H
#define TESTS_PLAY_RIG_H

#include "common/model/vocabulary.h"

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

enum { RIG_PATH_BYTES = 512, RIG_WAIT_MS = 60000 };

typedef struct {
    char scratch[RIG_PATH_BYTES / 2];
    char world[RIG_PATH_BYTES], run_dir[RIG_PATH_BYTES], data[RIG_PATH_BYTES], log[RIG_PATH_BYTES];
    unsigned workers;
    uint64_t shuffle_seed; /* 0 leaves the zones alone */
    bool keeps_data, is_real_time, is_standby;
    unsigned snapshot_seconds; /* of world time; 0 for 1 */
    uint64_t shared_bytes_max; /* 0 for no limit */
    const char *crash;         /* AGRO_CRASH for the cluster, or NULL */
    pid_t pid;                 /* the coordinator's; 0 while there is none */
    int status;                /* of the last one that ended, as from waitpid */
    bool left_a_segment;       /* any that ended did */
} play_rig_t;

/* Makes the scratch folder and fills in the paths. The caller writes the world file. */
bool play_rig_open(play_rig_t *rig);

/* Kills what still runs, and removes the folder. */
void play_rig_close(play_rig_t *rig);

/* False if the coordinator ended before it was ready. */
bool play_rig_start(play_rig_t *rig);

/* Whether the coordinator has ended, in which case it is reaped. */
bool play_rig_has_ended(play_rig_t *rig);

/* Signals the coordinator and reaps it. */
void play_rig_end(play_rig_t *rig, int signal);

/* With no coordinator running: waits for its workers. False if one stays. */
bool play_rig_is_deserted(void);

typedef struct {
    pid_t workers[WORKERS_MAX];
    unsigned worker_count;
    uint64_t recoveries, entities, handoffs, messages, next_tick;
    pid_t pid;
    bool leads;
} play_stats_t;

bool play_rig_stats(const play_rig_t *rig, play_stats_t *stats);

/* False if that process is not, or no longer, a worker of this coordinator. */
bool play_rig_signal_worker(const play_rig_t *rig, pid_t worker, int signal);

/* What the coordinator holds. */
typedef struct {
    unsigned descriptors, segments, children, run_files;
} play_holdings_t;

play_holdings_t play_rig_holdings(const play_rig_t *rig);

/* Whether the log shows a crash, a failed assertion or a sanitizer's report, which a recovery would otherwise hide. */
bool play_rig_logged_a_bug(const play_rig_t *rig, char *line, size_t line_bytes);
void play_rig_show_log(const play_rig_t *rig);

#endif
