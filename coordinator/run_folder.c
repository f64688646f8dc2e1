#include "coordinator/run_folder.h"

#include "common/base/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* systemd-tmpfiles holds a folder for a moment, and so does the child of a killed coordinator until its exec. */
enum { HOLD_TRIES = 200, TAKE_OVER_TRIES = 10000, HOLD_PAUSE_US = 1000, WHY_BYTES = PATH_MAX + 256 };

static bool leads_to(const char *path, int fd)
{
    struct stat named;
    struct stat held;
    return stat(path, &named) == 0 && fstat(fd, &held) == 0 && named.st_dev == held.st_dev &&
           named.st_ino == held.st_ino;
}

/* systemd-tmpfiles spares a folder that is held so, and no other cluster gets in even if the lock file is removed. */
static bool hold(const rundir_t *dir, int tries, char why[WHY_BYTES])
{
    while (flock(dir->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (--tries == 0) {
            snprintf(why, WHY_BYTES, RUNDIR_TAKEN_FORMAT, dir->path);
            return false;
        }
        usleep(HOLD_PAUSE_US);
    }
    return true;
}

static bool lock_and_enter(run_folder_t *folder, const rundir_t *dir, char why[WHY_BYTES])
{
    int lock_fd = rundir_lock(dir, folder->is_visited, why, WHY_BYTES);
    if (lock_fd < 0)
        return false;
    if (fchdir(dir->fd) != 0) {
        snprintf(why, WHY_BYTES, "cannot enter the run folder %s: %s", dir->path, strerror(errno));
        close(lock_fd);
        return false;
    }
    if (folder->lock_fd >= 0)
        close(folder->lock_fd);
    folder->lock_fd = lock_fd;
    return true;
}

/* While the folder has no leader, a standby that is there is probably about to take it over, and so to make room. */
static bool lock_and_enter_in_turn(run_folder_t *folder, char why[WHY_BYTES])
{
    for (int tries = 1;; tries++) {
        bool may_wait = folder->is_visited && tries < TAKE_OVER_TRIES && !rundir_is_locked(&folder->dir);
        if (lock_and_enter(folder, &folder->dir, why))
            return true;
        if (!may_wait || errno != EAGAIN)
            return false;
        usleep(HOLD_PAUSE_US);
    }
}

static bool enter(run_folder_t *folder, const char *given, const char *data_dir)
{
    char why[WHY_BYTES];
    /* A folder that is the data folder too is held by the store. */
    if (rundir_open(&folder->dir, given, true, why, sizeof why) &&
        (folder->is_visited || (data_dir && leads_to(data_dir, folder->dir.fd)) ||
         hold(&folder->dir, HOLD_TRIES, why)) &&
        lock_and_enter_in_turn(folder, why))
        return true;
    int error = errno;
    log_error("%s", why);
    rundir_close(&folder->dir);
    errno = error;
    return false;
}

bool run_folder_take(run_folder_t *folder, const char *given, const char *data_dir)
{
    *folder = (run_folder_t){.lock_fd = -1};
    return enter(folder, given, data_dir);
}

bool run_folder_visit(run_folder_t *folder, const char *given)
{
    *folder = (run_folder_t){.lock_fd = -1, .is_visited = true};
    return enter(folder, given, NULL);
}

bool run_folder_take_over(run_folder_t *folder, const char *data_dir)
{
    char path[PATH_MAX];
    run_folder_keep(folder); /* or it would watch the lock of a folder that has been removed */
    memcpy(path, folder->dir.path, sizeof path);
    for (int tries = 0; tries < TAKE_OVER_TRIES && rundir_is_locked(&folder->dir); tries++)
        usleep(HOLD_PAUSE_US);
    if (rundir_is_locked(&folder->dir)) {
        log_error("cannot lead in %s: the cluster that is running there has another --data than this one, or is "
                  "frozen; give a standby its leader's --data, or another --dir",
                  path);
        return false;
    }
    run_folder_release(folder, false);
    return run_folder_take(folder, path, data_dir);
}

static bool make_again(run_folder_t *folder, char why[WHY_BYTES])
{
    rundir_t dir;
    if (!rundir_open(&dir, folder->dir.path, true, why, WHY_BYTES) || (!folder->is_visited && !hold(&dir, 1, why)) ||
        !lock_and_enter(folder, &dir, why)) {
        rundir_close(&dir);
        return false;
    }
    rundir_close(&folder->dir);
    folder->dir.fd = dir.fd;
    return true;
}

bool run_folder_keep(run_folder_t *folder)
{
    char why[WHY_BYTES];
    bool is_there = leads_to(folder->dir.path, folder->dir.fd);
    if (is_there && leads_to(folder->is_visited ? RUNDIR_STANDBY_LOCK : RUNDIR_LOCK, folder->lock_fd))
        return true;
    bool is_back = is_there ? lock_and_enter(folder, &folder->dir, why) : make_again(folder, why);
    if (is_back) {
        /* They may be those of a cluster that has been there meanwhile. */
        if (!folder->is_visited)
            unlink(RUNDIR_CLIENT_SOCKET);
        unlink(folder->is_visited ? RUNDIR_STANDBY_SOCKET : RUNDIR_STATS_SOCKET);
        log_warning("the run folder %s, or its lock, was removed, and has been put back", folder->dir.path);
    } else if (!folder->is_lost) {
        log_warning("the run folder was removed; the cluster runs on, and keeps trying to put it back: %s", why);
    }
    folder->is_lost = !is_back;
    return is_back;
}

void run_folder_release(run_folder_t *folder, bool remove)
{
    if (folder->dir.fd < 0)
        return;
    if (remove && !folder->is_visited) {
        unlinkat(folder->dir.fd, RUNDIR_LOCK, 0);
        rmdir(folder->dir.path);
    }
    close(folder->lock_fd);
    rundir_close(&folder->dir);
}
