/* Hands the events of a swarm's `leg_client` to the script. Both functions do nothing without one. */
#ifndef TOOLS_BOTS_LEG_FEED_H
#define TOOLS_BOTS_LEG_FEED_H

#include "tools/bots/swarm.h"

/* Takes what has come, and does not wait. */
void leg_feed_poll(swarm_t *swarm);

/* Waits for the legs of all ticks that the swarm has heard of, so that a stepped run never depends on timing. */
void leg_feed_catch_up(swarm_t *swarm);

#endif
