/* The run folder, by which commands find a cluster: it holds the lock and the sockets, and only its owner may use it.
 */
#ifndef COMMON_BASE_RUNDIR_H
#define COMMON_BASE_RUNDIR_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#define RUNDIR_LOCK "lock"
#define RUNDIR_CLIENT_SOCKET "client.sock"
#define RUNDIR_STATS_SOCKET "stats.sock"
#define RUNDIR_STANDBY_LOCK "standby.lock"
#define RUNDIR_STANDBY_SOCKET "standby.sock" /* a standby's stats */
#define RUNDIR_TAKEN_FORMAT "a cluster is already running in %s; stop it, or choose another --dir"

enum { SOCKET_PATH_BYTES = 108 };

typedef struct {
    char path[PATH_MAX]; /* absolute */
    int fd;              /* -1 when closed */
} rundir_t;

/* Opens `given`, or if that is NULL, $AGRO_DIR, $XDG_RUNTIME_DIR/agro or /tmp/agro-UID. It must belong to this user
 * (root may use anyone's, but not create a cluster there). With `create` it is made if missing and set to mode 0700.
 * On failure, says why and leaves errno at ENOENT if the folder is missing; `path` is filled in either way. */
bool rundir_open(rundir_t *dir, const char *given, bool create, char *why, size_t why_bytes);
void rundir_close(rundir_t *dir);

/* A path to the socket `name` that fits a socket address however long the folder's is. Valid while `dir` is open. */
void rundir_socket_path(const rundir_t *dir, const char *name, char path[SOCKET_PATH_BYTES]);

/* Takes the leader's lock or the standby's, which lasts until the returned descriptor is closed or the process ends.
 * Returns -1, and says why, if another cluster has it. */
int rundir_lock(const rundir_t *dir, bool as_standby, char *why, size_t why_bytes);

/* Whether a cluster holds the lock. It may still be starting. Never keeps one from taking it. */
bool rundir_is_locked(const rundir_t *dir);

#endif
