#include "coordinator/lifespan.h"

#include "common/base/log.h"

#include <inttypes.h>

#define DAY_US (SECOND_US * 24 * 60 * 60)
#define REMEDY "start a new world in another --data folder, and have the game spawn its entities there"

enum { NOTICE_DAYS = 90, NOTICE_TICKS_LEAST = TICK_LIMIT / 10 };

/* Days of world time say nothing of how long a stepped cluster has. */
lifespan_t lifespan_of(int64_t tick_us, bool stepped)
{
    tick_t notice = MAX(stepped ? 0 : ticks_of(NOTICE_DAYS * DAY_US, tick_us), (tick_t)NOTICE_TICKS_LEAST);
    return (lifespan_t){tick_us, TICK_LIMIT - MIN(notice, TICK_LIMIT)};
}

bool lifespan_check(lifespan_t *lifespan, tick_t next_tick)
{
    if (next_tick >= TICK_LIMIT) {
        log_error("the world has run all its 4,000,000,000 ticks; " REMEDY "; with --stepped, this one still opens for "
                  "agro dump");
        return false;
    }
    if (next_tick >= lifespan->warns_at) {
        tick_t left = TICK_LIMIT - next_tick;
        log_warning("the world ends in %" PRIu32 " ticks (%.1f days); before then, " REMEDY, left,
                    (double)(left * lifespan->tick_us) / (double)DAY_US);
        lifespan->warns_at = tick_after(next_tick, ticks_of(DAY_US, lifespan->tick_us));
    }
    return true;
}
