/* Events as scripts see them: agro.on and agro.wait_for. */
#ifndef TOOLS_BOTS_API_EVENTS_H
#define TOOLS_BOTS_API_EVENTS_H

#include "tools/bots/swarm.h"

/* Adds agro.on and agro.wait_for to the table on top of the stack. */
void api_events_register(swarm_t *swarm);

/* Starts the event's handlers as tasks, and wakes those that waited for it. */
void api_events_notify(swarm_t *swarm, const agro_event_t *event, uint64_t tick);

#endif
