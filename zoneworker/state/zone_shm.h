/* A worker's way to shared memory: the control block, its zone's part of that, and segments that grow. */
#ifndef ZONEWORKER_STATE_ZONE_SHM_H
#define ZONEWORKER_STATE_ZONE_SHM_H

#include "common/shm/control.h"

typedef struct {
    control_block_t *control;
    zone_control_t *own;
    /* Called when no memory is left, and never returns. The coordinator then undoes the tick. */
    void (*give_up)(void);
} zone_shm_t;

void zone_shm_grow(const zone_shm_t *shm, segment_t *segment, size_t bytes);
_Noreturn void zone_shm_starve(const zone_shm_t *shm, shortage_t shortage);

/* Attaches and maps, or only catches up with a segment that another process has resized. */
void zone_shm_attach(const zone_shm_t *shm, segment_t *segment, segment_info_t *info, bool writable);
void zone_shm_follow(const zone_shm_t *shm, segment_t *segment);

/* Tells the coordinator that this worker is slow, not hung. Call it at least every second of work. */
static inline void zone_shm_heartbeat(const zone_shm_t *shm)
{
    uint64_t progress = atomic_load_explicit(&shm->own->progress, memory_order_relaxed);
    atomic_store_explicit(&shm->own->progress, progress + 1, memory_order_relaxed);
}

#endif
