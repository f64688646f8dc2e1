/* An even sample of where a zone's work is, from which the coordinator places the cuts. */
#ifndef ZONEWORKER_STEP_LOAD_H
#define ZONEWORKER_STEP_LOAD_H

#include "common/base/random.h"
#include "zoneworker/state/tables.h"

enum { SAMPLE_EVERY = 32 };

static inline void note_load(tables_t *tables, const entity_t *entity)
{
    zone_control_t *own = tables->arena.shm.own;
    uint64_t seen = own->sample_count++;
    uint64_t at = seen < LOAD_SAMPLES ? seen : random_mix(seen + tables->zone.now) % (seen + 1);
    if (at < LOAD_SAMPLES)
        own->samples[at] = entity_place(entity);
    zone_shm_heartbeat(&tables->arena.shm);
}

/* Which items are sampled moves from tick to tick, so that short batches count too. */
static inline size_t sample_shift(const tables_t *tables)
{
    return tables->zone.now * UINT64_C(13);
}

static inline bool is_sampled(const tables_t *tables, size_t i)
{
    return (i + sample_shift(tables)) % SAMPLE_EVERY == 0;
}

#endif
