#include "common/shm/control.h"

#include <sys/statvfs.h>

uint64_t control_shared_bytes(const control_block_t *control)
{
    uint64_t bytes = sizeof *control;
    for (unsigned i = 0; i < WORLD_SEGMENTS; i++)
        bytes += atomic_load(&control->segments[i].bytes);
    for (unsigned zone = 0; zone < control->workers; zone++) {
        for (unsigned i = 0; i < ZONE_SEGMENTS; i++)
            bytes += atomic_load(&control->zones[zone].segments[i].bytes);
    }
    return bytes;
}

uint64_t control_free_bytes(const control_block_t *control)
{
    uint64_t held = control_shared_bytes(control);
    uint64_t room = control->limit_bytes - MIN(held, control->limit_bytes);
    struct statvfs system;
    bool has_size = fstatvfs(control->segments[0].fd, &system) == 0 && system.f_blocks > 0;
    return has_size ? MIN(room, (uint64_t)system.f_bavail * system.f_frsize) : room;
}

/* Also says whether `wanted` is one of those that last. */
static uint64_t lasting_bytes(const control_block_t *control, const segment_info_t *wanted, bool *lasts)
{
    const segment_info_t *lasting[3 + 2 * WORKERS_MAX] = {&control->segments[SEGMENT_DIRECTORY],
                                                          &control->segments[SEGMENT_VIEWS],
                                                          &control->segments[SEGMENT_RARE_VIEWS]};
    size_t count = 3;
    for (unsigned zone = 0; zone < control->workers; zone++) {
        lasting[count++] = &control->zones[zone].segments[SEGMENT_ROWS];
        lasting[count++] = &control->zones[zone].segments[SEGMENT_POOL];
    }
    uint64_t bytes = sizeof *control;
    for (size_t i = 0; i < count; i++) {
        bytes += atomic_load(&lasting[i]->bytes);
        *lasts |= lasting[i] == wanted;
    }
    return bytes;
}

uint64_t control_grow(const control_block_t *control, segment_t *segment, size_t bytes)
{
    if (bytes <= segment->bytes)
        return 0;
    bool lasts = false;
    uint64_t more = segment_rounded(bytes) - segment->bytes;
    uint64_t held = control_shared_bytes(control);
    uint64_t lasting = lasting_bytes(control, segment->info, &lasts) + more;
    uint64_t with_reserve = lasts && control->order.keeps_reserve ? lasting + lasting / 4 : 0;
    uint64_t needed = MAX(held + more, with_reserve) - held;
    return needed <= control_free_bytes(control) && segment_grow(segment, bytes) ? 0 : needed;
}
