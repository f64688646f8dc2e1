/* The `still` workload on the usual design of a threat manager, in this process: the figure that agro is held against.
 */
#ifndef TOOLS_BENCH_BASELINE_H
#define TOOLS_BENCH_BASELINE_H

#include <stdbool.h>
#include <stdint.h>

/* For the timed seconds only. */
typedef struct {
    uint32_t npcs;
    uint64_t commands, switches;
    uint64_t fighting; /* NPCs that have a target at the end */
    int64_t cpu_ns;    /* making the input is left out */
} baseline_result_t;

baseline_result_t baseline_run(uint32_t npcs, unsigned seconds, unsigned rate_percent, bool tidy_ids);

#endif
