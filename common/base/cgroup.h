/* The CPU and memory that this process's control groups allow it, as in a container or a systemd unit: version 1 or 2,
 * with the groups above its own. Each call reads some small files anew. A limit that cannot be read counts as none.
 * A debug build reads /proc and /sys below the folder $AGRO_CGROUP_ROOT, if that is set. */
#ifndef COMMON_BASE_CGROUP_H
#define COMMON_BASE_CGROUP_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t limit_bytes;
    uint64_t used_bytes;        /* by every process of the group, shared memory and cached files included */
    uint64_t reclaimable_bytes; /* the part of that which is cached files: the kernel drops them before it kills */
    uint64_t room_bytes;        /* the limit less what is used and not reclaimable, or 0 */
} cgroup_memory_t;

/* The smallest CPU quota in cores, rounded up, or 0 if there is none. */
unsigned cgroup_quota_cores(void);

/* The cores that this process may run on, or its quota if that is less. At least 1. */
unsigned cgroup_usable_cores(void);

/* Describes the limited group that has the least room. False if no group has a limit. */
bool cgroup_memory(cgroup_memory_t *memory);

#endif
