/* An unsigned field of 1, 2, 4 or 8 bytes, which a table names by its offset and size. */
#ifndef COMMON_BASE_UNSIGNED_H
#define COMMON_BASE_UNSIGNED_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t unsigned_load(const void *field, size_t bytes)
{
    switch (bytes) {
    case sizeof(uint8_t):
        return *(const uint8_t *)field;
    case sizeof(uint16_t):
        return *(const uint16_t *)field;
    case sizeof(uint32_t):
        return *(const uint32_t *)field;
    default:
        return *(const uint64_t *)field;
    }
}

static inline void unsigned_store(void *field, size_t bytes, uint64_t value)
{
    if (bytes == sizeof(uint8_t))
        *(uint8_t *)field = (uint8_t)value;
    else if (bytes == sizeof(uint16_t))
        *(uint16_t *)field = (uint16_t)value;
    else if (bytes == sizeof(uint32_t))
        *(uint32_t *)field = (uint32_t)value;
    else
        *(uint64_t *)field = value;
}

#endif
