/* Which hunters must look for prey. Every worker calls hunters_prepare, waits at a barrier, and then lists its own. */
#ifndef ZONEWORKER_INDEX_HUNTERS_H
#define ZONEWORKER_INDEX_HUNTERS_H

#include "zoneworker/index/neighbours.h"

/* Whether anything has changed that the next search must look at. */
bool hunters_are_pending(const neighbours_t *near);

/* Updates this zone's prey, and publishes where any have changed. */
void hunters_prepare(neighbours_t *near);

/* The hunters that may find someone, in an order that lets neighbours share one search. Each is calm afterwards,
 * unless hunt_again is called for it. */
void hunters_restless(neighbours_t *near, rows_t *rows);

#endif
