/* A count of the steps taken by loops that could grow too fast, so that tests can judge cost on any machine.
 *
 * Only a debug build counts. Every process adds to the 8-byte number in the file that AGRO_STEPS names, if any. */
#ifndef COMMON_BASE_STEPS_H
#define COMMON_BASE_STEPS_H

#include <stdint.h>

#ifdef AGRO_DEBUG
void count_steps(uint64_t steps);
#define COUNT_STEPS(steps) count_steps(steps)
#else
#define COUNT_STEPS(steps) ((void)0)
#endif

#endif
