#include "zoneworker/state/zone_shm.h"

#include "common/base/crash.h"

_Noreturn void zone_shm_starve(const zone_shm_t *shm, shortage_t shortage)
{
    shm->own->shortage = shortage;
    shm->give_up();
    abort();
}

void zone_shm_grow(const zone_shm_t *shm, segment_t *segment, size_t bytes)
{
    if (bytes <= segment->bytes)
        return;
    shortage_t shortage = control_grow(shm->control, segment, bytes);
    if (shortage.of)
        zone_shm_starve(shm, shortage);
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
        zone_shm_starve(shm, (shortage_t){.of = SHORT_OF_ADDRESSES, .bytes = atomic_load(&segment->info->bytes)});
}
