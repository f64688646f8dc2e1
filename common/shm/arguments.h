/* The parts of a tick's input that are handed to the rules as they lie in shared memory. */
#ifndef COMMON_SHM_ARGUMENTS_H
#define COMMON_SHM_ARGUMENTS_H

#include <stdint.h>

/* One option of the command in `row` of a batch. Names are already the world's numbers, but for a
 * faction that has none yet: that is FACTIONS_MAX or more, and the same wherever this tick names it. */
typedef struct {
    uint32_t row, key;
    int64_t value;
} input_option_t;

/* What each entity copies from its template when it spawns. */
typedef struct {
    int64_t max_hp;
    uint32_t level, faction;
} inherited_t;

#endif
