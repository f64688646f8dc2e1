#include "zoneworker/tables/supply.h"

#include "common/base/crash.h"

#include <unistd.h>

_Noreturn void supply_starve(const supply_t *supply, size_t bytes)
{
    supply->own->starved_bytes = bytes;
    _exit(EXIT_STARVED);
}

void supply_grow(const supply_t *supply, segment_t *segment, size_t bytes)
{
    if (bytes <= segment->bytes)
        return;
    uint64_t lacking = control_grow(supply->control, segment, bytes);
    if (lacking)
        supply_starve(supply, lacking);
    CRASH_POINT("arena_grown");
}

void supply_attach(const supply_t *supply, segment_t *segment, segment_info_t *info, bool writable)
{
    segment_attach(segment, info, writable);
    supply_follow(supply, segment);
}

void supply_follow(const supply_t *supply, segment_t *segment)
{
    if (!segment_follow(segment))
        supply_starve(supply, atomic_load(&segment->info->bytes));
}
