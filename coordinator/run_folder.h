/* The coordinator's hold on its run folder: it is locked, is the working directory, and is put back if it is removed.
 */
#ifndef COORDINATOR_RUN_FOLDER_H
#define COORDINATOR_RUN_FOLDER_H

#include "common/base/rundir.h"

typedef struct {
    rundir_t dir;
    int lock_fd;
    bool is_visited; /* by a standby, which has a lock and a socket of its own there */
    bool is_lost;    /* it could not be put back, and the log has said so */
} run_folder_t;

/* `given` is as for rundir_open, and `data_dir` may be NULL. On failure it logs why, and errno is ENOTDIR if the path
 * is no folder. */
bool run_folder_take(run_folder_t *folder, const char *given, const char *data_dir);

/* The same for a standby, which leaves the folder to the leader. If there is none, it waits up to 10 s for another
 * standby there to become it. */
bool run_folder_visit(run_folder_t *folder, const char *given);

/* Turns a visit into that. Waits up to 10 s for the last leader to leave. */
bool run_folder_take_over(run_folder_t *folder, const char *data_dir);

/* Makes the folder and its lock again if either has gone, without sockets. False while that cannot be done, as
 * when another cluster has taken the path. It never waits. */
bool run_folder_keep(run_folder_t *folder);

/* Only a folder that no other cluster will use may be removed: with its lock file gone, two could each lock one. It
 * does nothing the second time. */
void run_folder_release(run_folder_t *folder, bool remove);

#endif
