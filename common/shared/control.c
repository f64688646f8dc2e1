#include "common/shared/control.h"

#include <errno.h>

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

bool control_grow(const control_block_t *control, segment_t *segment, size_t bytes)
{
    if (bytes <= segment->bytes)
        return true;
    if (control_shared_bytes(control) + segment_rounded(bytes) - segment->bytes > control->limit_bytes) {
        errno = ENOSPC;
        return false;
    }
    return segment_grow(segment, bytes);
}
