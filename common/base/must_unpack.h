/* An allocator for protobuf-c that never fails, so that a message which does not unpack is known to be malformed. */
#ifndef COMMON_BASE_MUST_UNPACK_H
#define COMMON_BASE_MUST_UNPACK_H

#include "common/base/vec.h"

#include <protobuf-c/protobuf-c.h>

static inline void *must_unpack_take(void *context, size_t bytes)
{
    (void)context;
    return must_realloc(NULL, bytes, 1);
}

static inline void must_unpack_give(void *context, void *memory)
{
    (void)context;
    free(memory);
}

/* What it unpacks may be freed with the default allocator. */
#define MUST_UNPACK (&(ProtobufCAllocator){must_unpack_take, must_unpack_give, NULL})

#endif
