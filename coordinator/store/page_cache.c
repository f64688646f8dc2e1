#include "coordinator/store/page_cache.h"

#include "common/base/vec.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A multiple of every page's and every sector's size, as a direct read needs. */
enum { BLOCK_BYTES = 256 << 10, PAGE_BYTES_MIN = 4096 };

typedef struct {
    int fd, direct_fd;
    uint8_t *cached, *on_disk; /* a block each */
} comparison_t;

static int open_again(int fd, int flags)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return open(path, flags | O_CLOEXEC);
}

static bool is_cached(const uint8_t *at, size_t bytes)
{
    unsigned char pages[BLOCK_BYTES / PAGE_BYTES_MIN] = {0};
    bool any = mincore((void *)at, bytes, pages) != 0;
    for (size_t i = 0; i < sizeof pages; i++)
        any |= pages[i] & 1;
    return any;
}

/* The size of the block, now in `cached`, if the disk lacks any of it; else 0. One that cannot be read from the cache
 * is left for its reader to find. */
static size_t find_loss(const comparison_t *comparison, size_t offset, size_t bytes)
{
    ssize_t cached = pread(comparison->fd, comparison->cached, bytes, (off_t)offset);
    if (cached <= 0)
        return 0;
    ssize_t on_disk = pread(comparison->direct_fd, comparison->on_disk, BLOCK_BYTES, (off_t)offset);
    return on_disk >= cached && memcmp(comparison->cached, comparison->on_disk, (size_t)cached) == 0 ? 0
                                                                                                     : (size_t)cached;
}

/* Returns 0 or an errno. */
static int write_again(const comparison_t *comparison, size_t offset, size_t bytes)
{
    int fd = open_again(comparison->fd, O_WRONLY);
    if (fd < 0)
        return errno;
    errno = EIO;
    bool is_written = pwrite(fd, comparison->cached, bytes, (off_t)offset) == (ssize_t)bytes && fdatasync(fd) == 0;
    int error = is_written ? 0 : errno;
    close(fd);
    return !error && find_loss(comparison, offset, bytes) ? EIO : error;
}

cache_check_t page_cache_check(int fd, frame_t mapped, bool mend)
{
    /* A file system without direct reads, such as tmpfs, shows no disk apart from its cache. */
    comparison_t comparison = {.fd = fd, .direct_fd = open_again(fd, O_RDONLY | O_DIRECT)};
    if (comparison.direct_fd < 0)
        return (cache_check_t){.error = errno == EINVAL ? 0 : errno};
    comparison.on_disk = aligned_alloc(BLOCK_BYTES, 2 * (size_t)BLOCK_BYTES);
    cache_check_t check = {.error = comparison.on_disk ? 0 : ENOMEM};
    /* If this fails, the comparison shows what it lost. */
    fdatasync(fd);
    for (size_t offset = 0; offset < mapped.bytes && !check.error; offset += BLOCK_BYTES) {
        comparison.cached = comparison.on_disk + BLOCK_BYTES;
        size_t bytes = MIN(mapped.bytes - offset, (size_t)BLOCK_BYTES);
        size_t lost_bytes = is_cached(mapped.at + offset, bytes) ? find_loss(&comparison, offset, bytes) : 0;
        check.lost_bytes += lost_bytes;
        if (lost_bytes)
            check.error = mend ? write_again(&comparison, offset, lost_bytes) : EIO;
    }
    free(comparison.on_disk);
    close(comparison.direct_fd);
    return check;
}
