/* A refresh wakes the tasks that wait for the mirror to show their commands, or for a dump. One runs at a time. */
#ifndef TOOLS_BOTS_REFRESH_H
#define TOOLS_BOTS_REFRESH_H

#include "tools/bots/swarm.h"

void refresh_begin_if_free(swarm_t *swarm);
void refresh_take_answer(swarm_t *swarm, const agro_answer_t *answer);

#endif
