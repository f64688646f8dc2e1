#include "coordinator/stats/cluster_stats.h"

const char *phase_name(phase_t phase)
{
    static const char *const names[PHASE_COUNT] = {
        [PHASE_ROUTE] = "route", [PHASE_ARRIVE] = "arrive", [PHASE_ACT] = "act",
        [PHASE_THINK] = "think", [PHASE_LEAVE] = "leave",   [PHASE_FINISH] = "finish",
    };
    return names[phase];
}
