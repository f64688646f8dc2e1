/* A view is all that other entities may know of an entity: how it stood when the stage began. */
#ifndef COMMON_SHM_VIEW_H
#define COMMON_SHM_VIEW_H

#include "common/base/vec.h"
#include "common/model/entity_fields.h"

#include <stdbool.h>

/* An entity's place in the table of views, for as long as it exists; 0 is nobody. No result may depend on its value. */
typedef uint32_t slot_t;
typedef VEC(slot_t) slots_t;

/* What most rules read. Beside the row's VIEW_FLAGS it may have the two below. */
typedef struct {
    uint64_t id, instance;
    threat_t fade;
    point_t position;
    tick_t born;
    uint32_t threat_mult;
    /* Nobody tells an entity when its owner leaves. One born after `referred_at` is a stranger in a reused slot. */
    slot_t owner;
    tick_t referred_at;
    uint32_t flags;
    uint16_t level;
    uint8_t faction, state;
    uint16_t template, spare;
} view_t;
_Static_assert(sizeof(view_t) == 64, "a view is one cache line");

enum { HAS_RARE_VIEW = 1 << FLAG_BITS, HAS_STACKED_REDIRECTS = 2 << FLAG_BITS };

/* What few entities show. It is in a second table, which takes no memory until someone has such a thing, and only a
 * view with HAS_RARE_VIEW has a row there. It can so grow without slowing the rest. Leave no padding in it. */
typedef struct {
    slot_t redirect; /* dated by `referred_at`, as the owner is */
    uint32_t redirect_percent;
    uint64_t client;
} rare_view_t;

#endif
