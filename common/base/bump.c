#include "common/base/bump.h"

static void *take(void *context, size_t bytes)
{
    bump_t *bump = context;
    size_t start = (bump->used + 7) / 8 * 8;
    if (start > bump->room || bytes > bump->room - start) {
        bump->has_run_out = true;
        return NULL;
    }
    bump->used = start + bytes;
    return bump->at + start;
}

static void keep(void *context, void *memory)
{
    (void)context;
    (void)memory;
}

ProtobufCAllocator bump_allocator(bump_t *bump)
{
    return (ProtobufCAllocator){take, keep, bump};
}
