/* Which limit kept memory from being had, and by how much. */
#ifndef COMMON_SHM_SHORTAGE_H
#define COMMON_SHM_SHORTAGE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    SHORT_OF_NOTHING,
    /* A segment on disk does not count against these three. */
    SHORT_OF_DEV_SHM,
    SHORT_OF_SHM_LIMIT, /* AGRO_SHM_LIMIT */
    SHORT_OF_CGROUP,
    SHORT_OF_DISK,
    SHORT_OF_ADDRESSES,
    SHORT_OF_FILE_SIZE,
    SHORT_OF_POOL,
    SHORT_OF_PRIVATE_MEMORY,
} short_of_t;

typedef struct {
    short_of_t of;
    bool is_reserve; /* the growth would have eaten into the reserve: see control_grow */
    uint64_t bytes;  /* how many more it would have taken */
} shortage_t;

#endif
