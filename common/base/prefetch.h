/* Asks for a cache line that will be needed soon. Any address is harmless. */
#ifndef COMMON_BASE_PREFETCH_H
#define COMMON_BASE_PREFETCH_H

#include <stddef.h>
#include <stdint.h>

static inline void prefetch(const void *address)
{
    __builtin_prefetch(address);
    /* Without this, GCC takes a function that only prefetches to have no effect, and drops the calls to it. */
    __asm__ volatile("");
}

/* Even if `base` is NULL. */
static inline void prefetch_offset(const void *base, size_t offset)
{
    prefetch((const void *)((uintptr_t)base + offset)); /* NOLINT(performance-no-int-to-ptr) */
}

#endif
