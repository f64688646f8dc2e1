#include "common/shm/control.h"

#include "common/base/cgroup.h"

#include <errno.h>
#include <sys/statvfs.h>

/* A cgroup kills where a file system would refuse, and private memory grows without asking. So shared memory may take
 * only the first share of its limit, and must leave the second unused by anyone. */
enum { CGROUP_SHARE = 2, CGROUP_SPARE_SHARE = 8 };

static uint64_t bytes_in(const segment_info_t *segments, unsigned count, bool on_disk)
{
    uint64_t bytes = 0;
    for (unsigned i = 0; i < count; i++)
        bytes += segments[i].is_on_disk == on_disk ? atomic_load(&segments[i].bytes) : 0;
    return bytes;
}

static uint64_t total_bytes(const control_block_t *control, bool on_disk)
{
    uint64_t bytes = bytes_in(control->segments, WORLD_SEGMENTS, on_disk);
    for (unsigned zone = 0; zone < control->workers; zone++)
        bytes += bytes_in(control->zones[zone].segments, ZONE_SEGMENTS, on_disk);
    return bytes;
}

uint64_t control_shared_bytes(const control_block_t *control)
{
    return control_bytes(control->workers) + total_bytes(control, false);
}

uint64_t control_spilled_bytes(const control_block_t *control)
{
    return total_bytes(control, true);
}

typedef struct {
    uint64_t bytes;
    short_of_t limit;
} room_t;

static room_t tighter(room_t room, short_of_t limit, uint64_t most, uint64_t taken)
{
    uint64_t bytes = most - MIN(taken, most);
    return bytes < room.bytes ? (room_t){bytes, limit} : room;
}

static room_t room_in_memory(const control_block_t *control)
{
    uint64_t held = control_shared_bytes(control);
    room_t room = tighter((room_t){UINT64_MAX, SHORT_OF_DEV_SHM}, SHORT_OF_SHM_LIMIT, control->limit_bytes, held);
    struct statvfs system;
    if (statvfs("/dev/shm", &system) == 0 && system.f_blocks > 0)
        room = tighter(room, SHORT_OF_DEV_SHM, (uint64_t)system.f_bavail * system.f_frsize, 0);
    cgroup_memory_t group;
    if (control->has_cgroup_limit && cgroup_memory(&group)) {
        room = tighter(room, SHORT_OF_CGROUP, group.limit_bytes / CGROUP_SHARE, held);
        room = tighter(room, SHORT_OF_CGROUP, group.room_bytes, group.limit_bytes / CGROUP_SPARE_SHARE);
    }
    return room;
}

uint64_t control_free_bytes(const control_block_t *control)
{
    return room_in_memory(control).bytes;
}

/* Also says whether `wanted` is one of those that last. */
static uint64_t lasting_bytes(const control_block_t *control, const segment_info_t *wanted, bool *lasts)
{
    const segment_info_t *lasting[5 + 2 * WORKERS_MAX] = {
        &control->segments[SEGMENT_DIRECTORY], &control->segments[SEGMENT_VIEWS],
        &control->segments[SEGMENT_RARE_VIEWS], &control->segments[SEGMENT_MAPS],
        &control->segments[SEGMENT_INSTANCES]};
    size_t count = 5;
    for (unsigned zone = 0; zone < control->workers; zone++) {
        lasting[count++] = &control->zones[zone].segments[SEGMENT_ROWS];
        lasting[count++] = &control->zones[zone].segments[SEGMENT_POOL];
    }
    uint64_t bytes = control_bytes(control->workers);
    for (size_t i = 0; i < count; i++) {
        bytes += atomic_load(&lasting[i]->bytes);
        *lasts |= lasting[i] == wanted;
    }
    return bytes;
}

/* Input that can be refused leaves half of the free space to the journal. */
static bool fits_on_disk(const control_block_t *control, int fd, uint64_t more)
{
    struct statvfs system;
    return fstatvfs(fd, &system) != 0 ||
           more <= (uint64_t)system.f_bavail * system.f_frsize / (control->order.keeps_reserve ? 2 : 1);
}

static shortage_t judge_growth(const control_block_t *control, const segment_info_t *info, uint64_t more)
{
    bool lasts = false;
    uint64_t held = control_shared_bytes(control);
    uint64_t lasting = lasting_bytes(control, info, &lasts) + more;
    uint64_t with_reserve = lasts && control->order.keeps_reserve ? lasting + lasting / 4 : 0;
    uint64_t needed = MAX(held + (info->is_on_disk ? 0 : more), with_reserve) - held;
    room_t room = room_in_memory(control);
    if (needed > room.bytes)
        return (shortage_t){room.limit, with_reserve > held && with_reserve - held > room.bytes, needed};
    if (info->is_on_disk && !fits_on_disk(control, info->fd, more))
        return (shortage_t){.of = SHORT_OF_DISK, .bytes = more};
    return (shortage_t){0};
}

shortage_t control_grow(const control_block_t *control, segment_t *segment, size_t bytes)
{
    if (bytes <= segment->bytes)
        return (shortage_t){0};
    uint64_t more = segment_rounded(bytes) - segment->bytes;
    shortage_t shortage = judge_growth(control, segment->info, more);
    if (shortage.of || segment_grow(segment, bytes))
        return shortage;
    if (segment->mapped < segment_rounded(bytes))
        return (shortage_t){.of = SHORT_OF_ADDRESSES, .bytes = more};
    if (errno == EFBIG)
        return (shortage_t){.of = SHORT_OF_FILE_SIZE, .bytes = segment_rounded(bytes)};
    return (shortage_t){.of = segment->info->is_on_disk ? SHORT_OF_DISK : SHORT_OF_DEV_SHM, .bytes = more};
}
