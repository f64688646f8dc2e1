/* Plays a data folder on a second cluster, with ample memory and shuffled zones. */
#ifndef TESTS_SOAK_REPLAY_H
#define TESTS_SOAK_REPLAY_H

#include "tests/soak/findings.h"

/* Whether the world before `next_tick` has that hash there too. `seed` picks the layout. */
bool soak_check_replay(soak_findings_t *findings, const char *data, uint64_t next_tick, uint64_t hash, uint64_t seed);

#endif
