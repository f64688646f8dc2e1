#include "common/shm/barrier.h"

#include <limits.h>
#include <linux/futex.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

static void relax(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

void barrier_wait(barrier_t *barrier, unsigned parties, unsigned spins)
{
    uint32_t generation = atomic_load(&barrier->generation);
    if (atomic_fetch_add(&barrier->arrived, 1) + 1 == parties) {
        atomic_store(&barrier->arrived, 0);
        atomic_store(&barrier->generation, generation + 1);
        if (atomic_load(&barrier->sleepers))
            syscall(SYS_futex, &barrier->generation, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
        return;
    }
    for (unsigned i = 0; i < spins; i++) {
        if (atomic_load(&barrier->generation) != generation)
            return;
        relax();
    }
    atomic_fetch_add(&barrier->sleepers, 1);
    while (atomic_load(&barrier->generation) == generation)
        syscall(SYS_futex, &barrier->generation, FUTEX_WAIT, generation, NULL, NULL, 0);
    atomic_fetch_sub(&barrier->sleepers, 1);
}
