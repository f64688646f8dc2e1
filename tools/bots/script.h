/* Turns a script into bots: loads it, runs its top level, picks the run's ids, and starts a task for each bot. */
#ifndef TOOLS_BOTS_SCRIPT_H
#define TOOLS_BOTS_SCRIPT_H

#include "tools/bots/swarm.h"

/* Both return an exit status, having said what is wrong. */

/* Compiles the script, and leaves it on the interpreter's stack. It needs no cluster. */
int script_load(swarm_t *swarm);

/* Once the mirror holds the world. */
int script_start(swarm_t *swarm);

#endif
