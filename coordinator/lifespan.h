/* A world ends at TICK_LIMIT. This warns of that well ahead, and says what to do. */
#ifndef COORDINATOR_LIFESPAN_H
#define COORDINATOR_LIFESPAN_H

#include "common/base/units.h"

#include <stdbool.h>

typedef struct {
    int64_t tick_us;
    tick_t warns_at;
} lifespan_t;

lifespan_t lifespan_of(int64_t tick_us, bool stepped);

/* Before each live tick. False, having logged why, if the world has run its last. */
bool lifespan_check(lifespan_t *lifespan, tick_t next_tick);

#endif
