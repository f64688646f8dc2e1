/* One entity's threat list over a run: what the plot draws. */
#ifndef TOOLS_PLOT_TRACE_H
#define TOOLS_PLOT_TRACE_H

#include "client/agro.h"
#include "common/base/vec.h"
#include "common/model/settings.h"

enum { TRACE_ATTACKERS_MAX = 4096, TRACE_SWITCHES_MAX = 2000, NOT_LISTED = -1 };

/* The threat from this tick on, or NOT_LISTED. */
typedef struct {
    uint64_t tick;
    int64_t threat;
} change_t;

typedef struct {
    uint64_t id;
    int64_t peak;
    uint64_t seen_tick;
    VEC(change_t) changes;
} attacker_t;

typedef struct {
    uint64_t tick, target;
    agro_reason_t reason;
} switch_t;

/* Set `id`; the rest starts as zero. */
typedef struct {
    uint64_t id;
    bool existed, overflowed; /* overflowed: there were more attackers or switches than it keeps */
    char template_name[NAME_BYTES];
    uint64_t last_tick;
    VEC(attacker_t) attackers; /* by rising id */
    VEC(switch_t) switches;
} trace_t;

/* The entity as that tick left it, or NULL if it is absent. Ticks must not fall. */
void trace_add_sample(trace_t *trace, uint64_t tick, const agro_entity_t *entity);

/* Picks the entity's target switches from an AGRO_MESSAGE_TICK. */
void trace_add_events(trace_t *trace, const agro_message_t *tick);

void trace_free(trace_t *trace);

#endif
