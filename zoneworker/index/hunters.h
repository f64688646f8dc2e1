/* Which hunters must look for prey. Every worker calls hunters_prepare, waits at a barrier, and then lists its own. */
#ifndef ZONEWORKER_INDEX_HUNTERS_H
#define ZONEWORKER_INDEX_HUNTERS_H

#include "zoneworker/index/neighbours.h"

/* Whether anything has changed that the next chance to notice must look at. */
bool hunters_are_pending(const neighbours_t *near);

/* Updates this zone's trees, and publishes where any prey have changed. Every zone gets the same answer: whether there
 * are hunters anywhere. If not, there is no more to do. */
bool hunters_prepare(neighbours_t *near);

/* The hunters that may find someone. Each is calm afterwards, unless hunt_again is called for it. */
void hunters_restless(neighbours_t *near, rows_t *rows);

#endif
