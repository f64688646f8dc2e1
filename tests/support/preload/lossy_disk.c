/* For LD_PRELOAD: a disk that fails as Linux shows it. The files themselves stand for the page cache.
 *   $LOSSY_DISK/failing  while it exists, a sync fails, and loses what was written to that file since its last
 *   $LOSSY_DISK/lost     "INODE FROM TO": those bytes are zeros to a direct read, until they are written and synced */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { DESCRIPTORS = 1024 };

typedef struct {
    long inode, from, to;
} range_t;

typedef struct {
    char text[PATH_MAX];
} path_t;

static struct {
    atomic_long from, to; /* `to` is 0 if nothing waits */
} unsynced[DESCRIPTORS];

static path_t path_of(const char *name)
{
    path_t path;
    snprintf(path.text, sizeof path.text, "%s/%s", getenv("LOSSY_DISK"), name);
    return path;
}

static long inode_of(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? (long)status.st_ino : -1;
}

static range_t read_lost(void)
{
    char line[128] = "";
    FILE *file = fopen(path_of("lost").text, "re");
    if (!file)
        return (range_t){0};
    char *rest = fgets(line, sizeof line, file) ? line : "";
    fclose(file);
    range_t lost;
    lost.inode = strtol(rest, &rest, 10);
    lost.from = strtol(rest, &rest, 10);
    lost.to = strtol(rest, &rest, 10);
    return lost;
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    ssize_t wrote = syscall(SYS_pwrite64, fd, buf, n, offset);
    if (wrote > 0 && fd < DESCRIPTORS && atomic_exchange(&unsynced[fd].to, offset + wrote) == 0)
        unsynced[fd].from = offset;
    return wrote;
}

int fdatasync(int fildes)
{
    range_t written = {inode_of(fildes), unsynced[fildes].from, atomic_exchange(&unsynced[fildes].to, 0)};
    range_t lost = read_lost();
    if (written.to && access(path_of("failing").text, F_OK) == 0) {
        FILE *file = lost.inode ? NULL : fopen(path_of("lost").text, "we");
        if (file) {
            fprintf(file, "%ld %ld %ld\n", written.inode, written.from, written.to);
            fclose(file);
        }
        errno = EIO;
        return -1;
    }
    if (written.inode == lost.inode && written.from <= lost.from && written.to >= lost.to)
        unlink(path_of("lost").text);
    return 0;
}

ssize_t pread(int fd, void *buf, size_t nbytes, off_t offset)
{
    ssize_t got = syscall(SYS_pread64, fd, buf, nbytes, offset);
    range_t lost = got > 0 && (fcntl(fd, F_GETFL) & O_DIRECT) ? read_lost() : (range_t){0};
    for (long at = lost.from; at < lost.to && lost.inode == inode_of(fd); at++)
        if (at >= offset && at < offset + got)
            ((char *)buf)[at - offset] = 0;
    return got;
}
