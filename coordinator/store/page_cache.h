/* After a failed sync, Linux keeps the pages that it could not write, and takes them for written. Until they are
 * dropped, a file then reads as more than the disk holds. */
#ifndef COORDINATOR_STORE_PAGE_CACHE_H
#define COORDINATOR_STORE_PAGE_CACHE_H

#include "coordinator/tick/tick.h"

typedef struct {
    size_t lost_bytes; /* of the blocks that were only in the cache, mended or not */
    int error;         /* an errno, unless the mapping now shows just what the disk holds */
} cache_check_t;

/* Compares what is cached of a file with the disk. `mapped` is a mapping of `fd`, which is open for reading. Writes
 * that merely wait for a sync reach the disk first. With `mend`, what the disk lacks is written again. */
cache_check_t page_cache_check(int fd, frame_t mapped, bool mend);

#endif
