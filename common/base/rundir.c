#include "common/base/rundir.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool choose_path(const char *given, char path[PATH_MAX])
{
    char here[PATH_MAX];
    const char *chosen = given ? given : variable("AGRO_DIR");
    const char *runtime = variable("XDG_RUNTIME_DIR");
    int length;
    if (chosen && chosen[0] != '/' && chosen[0] != '\0' && getcwd(here, sizeof here))
        length = snprintf(path, PATH_MAX, "%s/%s", here, chosen);
    else if (chosen)
        length = snprintf(path, PATH_MAX, "%s", chosen);
    else if (runtime)
        length = snprintf(path, PATH_MAX, "%s/agro", runtime);
    else
        length = snprintf(path, PATH_MAX, "/tmp/agro-%u", (unsigned)geteuid());
    return length < PATH_MAX;
}

static bool fail(rundir_t *dir, const char *verb, int error, char *why, size_t why_bytes)
{
    const char *cause = error == EPERM ? "it belongs to another user" : strerror(error);
    (void)snprintf(why, why_bytes, "cannot %s the run folder %s: %s", verb, dir->path, cause);
    rundir_close(dir);
    errno = error;
    return false;
}

bool rundir_open(rundir_t *dir, const char *given, bool create, char *why, size_t why_bytes)
{
    dir->fd = -1;
    if (!choose_path(given, dir->path))
        return fail(dir, "open", ENAMETOOLONG, why, why_bytes);
    if (create && mkdir(dir->path, 0700) != 0 && errno != EEXIST)
        return fail(dir, "create", errno, why, why_bytes);

    struct stat status;
    dir->fd = open(dir->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (dir->fd < 0 || fstat(dir->fd, &status) != 0)
        return fail(dir, "open", errno, why, why_bytes);
    if (status.st_uid != geteuid() && (create || geteuid() != 0))
        return fail(dir, "use", EPERM, why, why_bytes);
    if (create && (status.st_mode & S_ISVTX)) {
        (void)snprintf(why, why_bytes, "cannot use the run folder %s: it is shared; name a folder inside it",
                       dir->path);
        rundir_close(dir);
        errno = EPERM;
        return false;
    }
    if (create && (status.st_mode & 0777) != 0700 && fchmod(dir->fd, 0700) != 0)
        return fail(dir, "set mode 0700 on", errno, why, why_bytes);
    return true;
}

void rundir_close(rundir_t *dir)
{
    if (dir->fd >= 0)
        close(dir->fd);
    dir->fd = -1;
}

void rundir_socket_path(const rundir_t *dir, const char *name, char path[SOCKET_PATH_BYTES])
{
    /* The plain path is better where it fits: it still leads to a folder that was removed and made again. */
    if (snprintf(path, SOCKET_PATH_BYTES, "%s/%s", dir->path, name) >= SOCKET_PATH_BYTES)
        (void)snprintf(path, SOCKET_PATH_BYTES, "/proc/self/fd/%d/%s", dir->fd, name);
}

int rundir_lock(const rundir_t *dir, bool as_standby, char *why, size_t why_bytes)
{
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    int fd = openat(dir->fd, as_standby ? RUNDIR_STANDBY_LOCK : RUNDIR_LOCK, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC,
                    0600);
    if (fd >= 0 && fcntl(fd, F_OFD_SETLK, &whole) == 0)
        return fd;
    bool is_taken = fd >= 0 && (errno == EAGAIN || errno == EACCES);
    if (is_taken && as_standby)
        (void)snprintf(why, why_bytes, "a standby is already running in %s; stop it, or choose another --dir",
                       dir->path);
    else if (is_taken)
        (void)snprintf(why, why_bytes, RUNDIR_TAKEN_FORMAT, dir->path);
    else
        (void)snprintf(why, why_bytes, "cannot lock the run folder %s: %s", dir->path, strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

bool rundir_is_locked(const rundir_t *dir)
{
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    int fd = openat(dir->fd, RUNDIR_LOCK, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool locked = fcntl(fd, F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
    close(fd);
    return locked;
}
