/* A view is all that other entities may know of an entity: how it stood when the stage began. */
#ifndef COMMON_SHM_VIEW_H
#define COMMON_SHM_VIEW_H

#include "common/base/units.h"

#include <stdbool.h>

/* An entity's place in the table of views, for as long as it exists; 0 is nobody. No result may depend on its value. */
typedef uint32_t slot_t;

/* Snapshots store these numbers. */
enum {
    IS_PRESENT = 1 << 0, /* not despawned */
    IS_PLAYER = 1 << 1,
    IS_IN_SANCTUARY = 1 << 2,
    IS_IMMUNE = 1 << 3,
    IS_INCAPACITATED = 1 << 4,
    IS_HIDDEN = 1 << 5,
    VIEW_FLAGS = (1 << 6) - 1,
};

typedef struct {
    uint64_t id, instance;
    threat_t fade;
    point_t position;
    tick_t born;
    uint32_t threat_mult;
    /* Nobody tells an entity when these two leave. One born after `referred_at` is a stranger in a reused slot. */
    slot_t owner, redirect;
    tick_t referred_at;
    uint16_t redirect_percent, level, flags;
    uint8_t faction, state;
} view_t;

_Static_assert(sizeof(view_t) == 64, "a view is one cache line");

/* `slot` if it still holds the entity that was meant at that tick, or else 0. */
static inline slot_t view_still(const view_t *views, slot_t slot, tick_t referred_at)
{
    return slot && (views[slot].flags & IS_PRESENT) && views[slot].born <= referred_at ? slot : 0;
}

#endif
