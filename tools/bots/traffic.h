/* A swarm's traffic with the cluster: batches out; acknowledgements, events and answers in. */
#ifndef TOOLS_BOTS_TRAFFIC_H
#define TOOLS_BOTS_TRAFFIC_H

#include "tools/bots/swarm.h"

/* Sends the open batch, if it holds anything; on a stepped cluster, always, and runs one tick. False if the client is
 * too busy: the batch then stays open. */
bool traffic_send(swarm_t *swarm);

/* Handles what has arrived, waiting up to timeout_ms for the first message. */
void traffic_poll(swarm_t *swarm, int timeout_ms);

/* Waits until every batch and dump has been answered. False if the swarm is cut off. */
bool traffic_drain(swarm_t *swarm);

#endif
