#include "common/shm/segment.h"

#include "common/base/clock.h"
#include "common/base/file_copy.h"
#include "common/base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif

enum {
    CHUNK_BYTES = 16 << 10,
    LARGE_CHUNK_BYTES = 256 << 10,
    HUGE_PAGE_BYTES = 2 << 20,
    PEAK_TICKS = 24, /* over a second, so that a burst each second keeps its room */
    PEAK_SLACK_BYTES = 128 << 10,
    SHRINK_STEP_BYTES = 8 << 20,
};

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

int segment_create(void)
{
    char name[64];
    snprintf(name, sizeof name, "/agro-%d-%lld", (int)getpid(), (long long)clock_now_ns());
    int fd = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (fd >= 0)
        shm_unlink(name);
    return fd;
}

void segment_attach(segment_t *segment, segment_info_t *info, bool writable)
{
    *segment = (segment_t){.info = info, .writable = writable};
}

void segment_drop_retired(segment_t *segment)
{
    for (size_t i = 0; i < segment->retired.count; i++)
        munmap(segment->retired.at[i].at, segment->retired.at[i].bytes);
    segment->retired.count = 0;
}

void segment_detach(segment_t *segment)
{
    segment_drop_retired(segment);
    VEC_FREE(&segment->retired);
    if (segment->at)
        munmap(segment->at, segment->mapped);
    *segment = (segment_t){0};
}

/* Huge pages need an address that is a multiple of their size. */
static uint8_t *reserve_addresses(size_t bytes)
{
    uint8_t *loose = mmap(NULL, bytes + HUGE_PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (loose == MAP_FAILED)
        return NULL;
    size_t lead = round_up((uintptr_t)loose, HUGE_PAGE_BYTES) - (uintptr_t)loose;
    if (lead)
        munmap(loose, lead);
    munmap(loose + lead + bytes, HUGE_PAGE_BYTES - lead);
    return loose + lead;
}

static bool map_at(const segment_t *segment, uint8_t *at, size_t bytes, int fd)
{
    int access = segment->writable ? PROT_READ | PROT_WRITE : PROT_READ;
    if (mmap(at, bytes, access, MAP_SHARED | MAP_FIXED, fd, 0) == MAP_FAILED)
        return false;
    madvise(at, bytes, MADV_DONTDUMP);
    return true;
}

/* Maps twice what is needed, so that most growth moves nothing. */
static bool map(segment_t *segment, size_t bytes)
{
    if (bytes <= segment->mapped)
        return true;
    uint8_t *at = reserve_addresses(2 * bytes);
    if (!at)
        return false;
    if (!map_at(segment, at, 2 * bytes, segment->info->fd)) {
        munmap(at, 2 * bytes);
        return false;
    }
    if (segment->at)
        *VEC_ADD(&segment->retired) = (mapping_t){segment->at, segment->mapped};
    segment->at = at;
    segment->mapped = 2 * bytes;
    return true;
}

size_t segment_rounded(size_t bytes)
{
    if (bytes < 2 * (size_t)HUGE_PAGE_BYTES)
        return round_up(bytes + bytes / 4, CHUNK_BYTES);
    return round_up(bytes + bytes / 64, LARGE_CHUNK_BYTES);
}

static bool commit(int fd, size_t from, size_t to)
{
    int error = 0;
    do
        error = posix_fallocate(fd, (off_t)from, (off_t)(to - from));
    while (error == EINTR);
    errno = error;
    return !error;
}

void prefer_huge_pages(void *memory, size_t done_bytes, size_t bytes)
{
    size_t first = round_up((uintptr_t)memory, HUGE_PAGE_BYTES) - (uintptr_t)memory;
    if (done_bytes > first)
        first += (done_bytes - first) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    if (bytes >= first + HUGE_PAGE_BYTES)
        madvise((uint8_t *)memory + first, (bytes - first) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_COLLAPSE);
}

bool segment_grow(segment_t *segment, size_t bytes)
{
    if (bytes <= segment->bytes)
        return true;
    bytes = segment_rounded(bytes);
    if (!map(segment, bytes) || !commit(segment->info->fd, segment->bytes, bytes))
        return false;
    if (segment->info->is_table && !segment->info->is_on_disk)
        prefer_huge_pages(segment->at, segment->bytes, bytes);
    segment->bytes = bytes;
    atomic_store(&segment->info->bytes, bytes);
    return true;
}

bool segment_follow(segment_t *segment)
{
    size_t bytes = atomic_load(&segment->info->bytes);
    if (!map(segment, bytes))
        return false;
    segment->bytes = bytes;
    return true;
}

void segment_shrink(segment_t *segment, size_t bytes)
{
    if (bytes >= segment->bytes || segment_rounded(bytes) >= segment->bytes)
        return;
    segment->bytes = segment_rounded(bytes);
    atomic_store(&segment->info->bytes, segment->bytes);
    while (ftruncate(segment->info->fd, (off_t)segment->bytes) < 0 && errno == EINTR)
        continue;
}

static void regain_huge_pages(segment_info_t *info)
{
    segment_t whole;
    segment_attach(&whole, info, true);
    if (segment_follow(&whole))
        prefer_huge_pages(whole.at, 0, whole.bytes);
    segment_detach(&whole);
}

bool segment_move(segment_info_t *info, segment_t *own, int fd, bool is_on_disk)
{
    size_t bytes = atomic_load(&info->bytes);
    bool is_moved = (!bytes || commit(fd, 0, bytes)) && file_copy(info->fd, fd, bytes) &&
                    (!own || !own->at || map_at(own, own->at, own->mapped, fd)) && dup3(fd, info->fd, O_CLOEXEC) >= 0;
    int error = errno;
    close(fd);
    errno = error;
    if (!is_moved)
        return false;
    info->is_on_disk = is_on_disk;
    if (info->is_table && !is_on_disk)
        regain_huge_pages(info);
    return true;
}

/* segment_rounded adds the 64th back. */
size_t shrink_step(size_t room, size_t wanted)
{
    return MAX(wanted, room - MIN(room, SHRINK_STEP_BYTES + room / 64));
}

size_t peak_note(peak_t *peak, size_t used, size_t room)
{
    peak->most = MAX(peak->most, used);
    if (++peak->ticks < PEAK_TICKS)
        return room;
    size_t most = peak->most;
    size_t next = room > 2 * most + PEAK_SLACK_BYTES ? shrink_step(room, most) : room;
    if (next == most || next == room)
        *peak = (peak_t){0};
    return next;
}
