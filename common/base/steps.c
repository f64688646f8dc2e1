#include "common/base/steps.h"

#ifdef AGRO_DEBUG

#include <assert.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static _Atomic uint64_t *total;

__attribute__((constructor)) static void map_total(void)
{
    const char *path = getenv("AGRO_STEPS");
    if (!path)
        return;
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd >= 0 && ftruncate(fd, sizeof *total) == 0)
        total = mmap(NULL, sizeof *total, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    assert(total && total != MAP_FAILED);
    close(fd);
}

void count_steps(uint64_t steps)
{
    if (total)
        atomic_fetch_add_explicit(total, steps, memory_order_relaxed);
}

#endif
