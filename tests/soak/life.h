/* The life of one world in too little shared memory: it fills and empties three times, under every trouble. */
#ifndef TESTS_SOAK_LIFE_H
#define TESTS_SOAK_LIFE_H

#include "tests/soak/findings.h"

/* `spared` are bits of soak_trouble_t to leave out. Each round is followed by `quiet_rounds` of small batches and a
 * worker kill. After a fault, it says where, and keeps the cluster's folder. */
bool soak_live(soak_findings_t *findings, uint64_t seed, unsigned spared, unsigned quiet_rounds);

#endif
