/* A worker's source of shared memory. If there is none left the worker exits, and the coordinator undoes the tick. */
#ifndef ZONEWORKER_TABLES_SUPPLY_H
#define ZONEWORKER_TABLES_SUPPLY_H

#include "common/shm/control.h"

typedef struct {
    control_block_t *control;
    zone_control_t *own;
} supply_t;

void supply_grow(const supply_t *supply, segment_t *segment, size_t bytes);
_Noreturn void supply_starve(const supply_t *supply, size_t bytes);

/* Attaches and maps, or only catches up with a segment that another process has resized. */
void supply_attach(const supply_t *supply, segment_t *segment, segment_info_t *info, bool writable);
void supply_follow(const supply_t *supply, segment_t *segment);

/* Tells the coordinator that this worker is slow, not hung. Call it at least every second of work. */
static inline void supply_progress(const supply_t *supply)
{
    uint64_t progress = atomic_load_explicit(&supply->own->progress, memory_order_relaxed);
    atomic_store_explicit(&supply->own->progress, progress + 1, memory_order_relaxed);
}

#endif
