#include "zoneworker/state/zone_shm.h"

#include "common/base/crash.h"

_Noreturn void zone_shm_starve(const zone_shm_t *shm, size_t bytes)
{
    shm->own->starved_bytes = bytes;
    shm->give_up();
    abort();
}

void zone_shm_grow(const zone_shm_t *shm, segment_t *segment, size_t bytes)
{
    if (bytes <= segment->bytes)
        return;
    uint64_t lacking = control_grow(shm->control, segment, bytes);
    if (lacking)
        zone_shm_starve(shm, lacking);
    CRASH_POINT("arena_grown");
}

void zone_shm_attach(const zone_shm_t *shm, segment_t *segment, segment_info_t *info, bool writable)
{
    segment_attach(segment, info, writable);
    zone_shm_follow(shm, segment);
}

void zone_shm_follow(const zone_shm_t *shm, segment_t *segment)
{
    if (!segment_follow(segment))
        zone_shm_starve(shm, atomic_load(&segment->info->bytes));
}
