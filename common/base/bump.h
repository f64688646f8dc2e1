/* An allocator for protobuf-c that hands out one buffer and then fails, so that no message can unpack to more. */
#ifndef COMMON_BASE_BUMP_H
#define COMMON_BASE_BUMP_H

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

typedef struct {
    uint8_t *at; /* aligned for any field */
    size_t room, used;
    bool has_run_out;
} bump_t;

ProtobufCAllocator bump_allocator(bump_t *bump);

#endif
