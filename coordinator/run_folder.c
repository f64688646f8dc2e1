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
enum { HOLD_TRIES = 20, HOLD_PAUSE_US = 10000, WHY_BYTES = PATH_MAX + 256 };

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
    int lock_fd = rundir_lock(dir, why, WHY_BYTES);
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

bool run_folder_take(run_folder_t *folder, const char *given, const char *data_dir)
{
    char why[WHY_BYTES];
    *folder = (run_folder_t){.lock_fd = -1};
    /* A folder that is the data folder too is held by the store. */
    if (rundir_open(&folder->dir, given, true, why, sizeof why) &&
        ((data_dir && leads_to(data_dir, folder->dir.fd)) || hold(&folder->dir, HOLD_TRIES, why)) &&
        lock_and_enter(folder, &folder->dir, why))
        return true;
    int error = errno;
    log_error("%s", why);
    rundir_close(&folder->dir);
    errno = error;
    return false;
}

static bool make_again(run_folder_t *folder, char why[WHY_BYTES])
{
    rundir_t dir;
    if (!rundir_open(&dir, folder->dir.path, true, why, WHY_BYTES) || !hold(&dir, 1, why) ||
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
    if (is_there && leads_to(RUNDIR_LOCK, folder->lock_fd))
        return true;
    bool is_back = is_there ? lock_and_enter(folder, &folder->dir, why) : make_again(folder, why);
    if (is_back) {
        /* They may be those of a cluster that has been there meanwhile. */
        unlink(RUNDIR_CLIENT_SOCKET);
        unlink(RUNDIR_STATS_SOCKET);
        log_warning("the run folder %s, or its lock, was removed, and has been put back", folder->dir.path);
    } else if (!folder->is_lost) {
        log_warning("the run folder was removed; the cluster runs on, and keeps trying to put it back: %s", why);
    }
    folder->is_lost = !is_back;
    return is_back;
}

void run_folder_release(run_folder_t *folder, bool remove)
{
    if (remove) {
        unlinkat(folder->dir.fd, RUNDIR_LOCK, 0);
        rmdir(folder->dir.path);
    }
    close(folder->lock_fd);
    rundir_close(&folder->dir);
}
