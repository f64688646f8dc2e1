/* The cluster's shared memory, as the coordinator holds it. No segment has a name, so none can outlive its processes.
 */
#ifndef COORDINATOR_ENGINE_MEMORY_H
#define COORDINATOR_ENGINE_MEMORY_H

#include "common/model/settings.h"
#include "common/shm/control.h"
#include "common/shm/input.h"

typedef struct {
    int control_fd;
    control_block_t *control;
    segment_t segments[WORLD_SEGMENTS];
    segment_t outboxes[WORKERS_MAX];
    shortage_t shortage; /* of the last growth that failed, here or in a worker */
    /* Called when memory_grow fails, which tries again if it returns true. */
    bool (*make_room)(void *context);
    void *context;
} memory_t;

/* These two log why they fail. AGRO_SHM_LIMIT, in bytes, caps the total. */
bool memory_open(memory_t *memory, bool (*make_room)(void *), void *context);
bool memory_set_zones(memory_t *memory, unsigned zones); /* while no worker runs; zones that go must be empty */
void memory_close(memory_t *memory);

/* Pointers into the segment do not last through this. */
bool memory_grow(memory_t *memory, unsigned segment, size_t bytes);

/* Names the limit and says how much is needed, after a failure to grow. */
void memory_explain(const memory_t *memory, char *text, size_t bytes);

bool memory_put_settings(memory_t *memory, const settings_t *settings);

static inline settings_t *memory_settings(const memory_t *memory)
{
    return (settings_t *)memory->segments[SEGMENT_SETTINGS].at;
}

static inline input_t *memory_input(const memory_t *memory)
{
    return (input_t *)memory->segments[SEGMENT_INPUT].at;
}

static inline const view_t *memory_views(const memory_t *memory)
{
    return (const view_t *)memory->segments[SEGMENT_VIEWS].at;
}

/* The first bundle of a zone's outbox after `bundle`, which may be NULL; or NULL after the last. */
const bundle_t *memory_next_bundle(const memory_t *memory, unsigned zone, const bundle_t *bundle);

/* After each order. */
bool memory_follow_outboxes(memory_t *memory);

#endif
